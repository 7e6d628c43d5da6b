package watch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/codexd/codexd/adapter/codex"
	"github.com/codexd/codexd/daemon/internal/ingest"
)

const (
	maxPolledFiles   = 64
	maxPolledFolders = 4 // of each home, the last by name: today's, and those above it
)

// polled holds the paths that are looked at on every tick.
type polled struct {
	mu    sync.Mutex
	paths map[string]*target
}

type target struct {
	home        string
	fingerprint uint64 // 0 while it is absent
}

func (p *polled) reset(surveys []*ingest.Survey) {
	p.mu.Lock()
	defer p.mu.Unlock()
	before := p.paths
	p.paths = map[string]*target{}
	for _, s := range surveys {
		for _, path := range toPoll(s) {
			if p.paths[path] = before[path]; before[path] == nil {
				p.paths[path] = &target{home: s.Home}
			}
		}
	}
}

func toPoll(s *ingest.Survey) []string {
	sessions := filepath.Join(s.Home, codex.SessionsDir)
	paths := []string{sessions, filepath.Join(s.Home, codex.ArchiveDir), filepath.Join(s.Home, codex.NamesFile)}
	if len(s.Folders) > 0 {
		newest := slices.MaxFunc(s.Folders, func(a, b ingest.Folder) int { return strings.Compare(a.Path, b.Path) }).Path
		for n := 0; n < maxPolledFolders && len(newest) > len(sessions); n, newest = n+1, filepath.Dir(newest) {
			paths = append(paths, newest)
		}
	}
	slices.SortFunc(s.Active, func(a, b ingest.Found) int { return b.Modified.Compare(a.Modified) })
	for _, file := range s.Active[:min(len(s.Active), maxPolledFiles)] {
		paths = append(paths, file.Path)
	}
	return paths
}

// add polls a file that has just appeared, until the next sweep decides.
func (p *polled) add(home, path string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.paths[path] == nil && len(p.paths) < 4*maxPolledFiles {
		p.paths[path] = &target{home: home}
	}
}

// changed returns the paths that differ from the last look, with their homes.
// At the first look, whatever exists may have changed since the sweep.
func (p *polled) changed() (changed map[string]target) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for path, t := range p.paths {
		var fingerprint uint64
		if info, err := os.Stat(path); err == nil {
			fingerprint = ingest.Fingerprint(path, info, "")
		}
		if fingerprint != t.fingerprint {
			if changed == nil {
				changed = map[string]target{}
			}
			changed[path] = target{t.home, fingerprint}
		}
		t.fingerprint = fingerprint
	}
	return changed
}

func (w *Watcher) poll() {
	for path, t := range w.polled.changed() {
		switch _, isRollout := codex.ParseName(path); {
		case isRollout && t.fingerprint != 0:
			w.in.Hint(t.home, path)
		case filepath.Base(path) == codex.NamesFile:
			if err := w.in.ReadNames(t.home); err != nil {
				w.swept(nil, err)
			}
		default:
			w.SweepSoon()
		}
	}
}
