package watch

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/codexd/codexd/adapter/codex"
	"github.com/codexd/codexd/daemon/internal/ingest"
)

const (
	maxPolledFiles   = 64
	maxPolledFolders = 4 // of each home, the last by name: today's, and those above it
	// activeFor is how long after it was last seen to change a file is still polled.
	activeFor = 6 * time.Hour
)

// polled holds the paths that are looked at on every tick.
type polled struct {
	mu    sync.Mutex
	paths map[string]*target
}

type target struct {
	home        string
	fingerprint uint64 // 0 while it is absent
	// written is when a rollout was last seen to change. Its modification time
	// will not do: on Windows that can stand still while Codex has the file open.
	written time.Time
}

// reset chooses the paths to poll until the next sweep.
func (p *polled) reset(surveys []*ingest.Survey) {
	p.mu.Lock()
	defer p.mu.Unlock()
	before := p.paths
	p.paths = map[string]*target{}
	for _, s := range surveys {
		active := lastWrites(s, before)
		files := slices.SortedFunc(maps.Keys(active), func(a, b string) int { return active[b].Compare(active[a]) })
		for _, path := range append(foldersToPoll(s), files[:min(len(files), maxPolledFiles)]...) {
			if p.paths[path] = before[path]; before[path] == nil {
				p.paths[path] = &target{home: s.Home}
			}
			p.paths[path].written = active[path]
		}
	}
}

// lastWrites returns when each active rollout of a home was last written.
func lastWrites(s *ingest.Survey, polled map[string]*target) map[string]time.Time {
	active := map[string]time.Time{}
	for _, file := range s.Active {
		active[file.Path] = file.Modified
	}
	for path, t := range polled {
		if t.home == s.Home && time.Since(t.written) < activeFor && t.written.After(active[path]) {
			active[path] = t.written
		}
	}
	for _, path := range s.Grown {
		active[path] = time.Now()
	}
	return active
}

// foldersToPoll returns the places where new sessions and names appear.
func foldersToPoll(s *ingest.Survey) []string {
	sessions := filepath.Join(s.Home, codex.SessionsDir)
	paths := []string{sessions, filepath.Join(s.Home, codex.ArchiveDir), filepath.Join(s.Home, codex.NamesFile)}
	if len(s.Folders) > 0 {
		newest := slices.MaxFunc(s.Folders, func(a, b ingest.Folder) int { return strings.Compare(a.Path, b.Path) }).Path
		for n := 0; n < maxPolledFolders && len(newest) > len(sessions); n, newest = n+1, filepath.Dir(newest) {
			paths = append(paths, newest)
		}
	}
	return paths
}

// noteWrite polls a rollout that an event was about, since the next may not come.
func (p *polled) noteWrite(home, path string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if t := p.paths[path]; t != nil {
		t.written = time.Now()
	} else if len(p.paths) < 4*maxPolledFiles {
		p.paths[path] = &target{home: home, written: time.Now()}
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
			changed[path] = target{home: t.home, fingerprint: fingerprint}
			if fingerprint == 0 {
				t.written = time.Time{} // the next sweep drops it
			} else if t.fingerprint != 0 && !t.written.IsZero() {
				t.written = time.Now()
			}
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
