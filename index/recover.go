package index

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/codex"
)

const asideMark = ".damaged-"

// Recovery says what [Recover] did.
type Recovery struct {
	Aside    string // where the damaged file now is
	Salvaged int    // files that exist nowhere else, and could be read
}

// SetAside lists the damaged stores that were set aside from path.
func SetAside(path string) (aside []string) {
	entries, _ := os.ReadDir(filepath.Dir(path)) // none, if it cannot be read
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), filepath.Base(path)+asideMark) {
			aside = append(aside, filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
	return aside
}

// Recover replaces the closed, damaged store at path with a new one that holds
// what can be read of it and cannot be had again from Codex's files. The
// damaged file is kept beside it. A crash leaves the work to be done again.
func Recover(path string, now time.Time) (Recovery, error) {
	r := Recovery{Aside: path + asideMark + now.UTC().Format("20060102T150405.000")}
	next := path + ".new"
	_ = os.Remove(next) // left by a crash, if it is there
	store, err := Open(next)
	if err != nil {
		return r, err
	}
	r.Salvaged, err = store.salvage(path)
	if err = errors.Join(err, store.Close()); err == nil {
		// A link, so that there is no moment with no store at path.
		if err = os.Link(path, r.Aside); err != nil {
			err = os.Rename(path, r.Aside)
		}
	}
	if err == nil {
		err = os.Rename(next, path)
	}
	if err != nil {
		return r, fmt.Errorf("recover %s: %w", path, err)
	}
	return r, nil
}

// try runs a read of a damaged store, which keeps whatever it got before failing.
func try(read func()) {
	_ = guard(func() error {
		read()
		return nil
	})
}

func (s *Store) salvage(path string) (salvaged int, err error) {
	try(func() {
		db, openErr := bolt.Open(path, 0, &bolt.Options{Timeout: time.Second, ReadOnly: true})
		must(openErr)
		defer db.Close()
		must(db.View(func(bt *bolt.Tx) error {
			salvaged, err = s.salvageFrom(tx{bt})
			return nil
		}))
	})
	return salvaged, err
}

func (s *Store) salvageFrom(old tx) (salvaged int, err error) {
	err = s.update(func(t tx) {
		for _, name := range []bucket{forgottenBucket, homesBucket, namesBucket} {
			try(func() {
				for key, value := range old.under(name, nil) {
					if name == forgottenBucket {
						decodeRow[tombstone](value)
					}
					t.put(name, bytes.Clone(key), bytes.Clone(value))
				}
			})
		}
		must(t.bucket(homesBucket).SetSequence(slices.Max(append(sortedKeys(t.homePaths()), 0))))
	})
	homes := map[uint64]string{}
	try(func() { homes = old.homePaths() })
	for _, key := range old.sessionKeys() {
		try(func() {
			_, home := splitSessionKey(key)
			for _, file := range decodeSession(old.get(sessionsBucket, key)) {
				if old.isIrreplaceable(file) && err == nil {
					err = s.salvageFile(old, cmp.Or(homes[home], homeOf(file.Path)), file)
					salvaged++
				}
			}
		})
	}
	return salvaged, err
}

// sessionKeys finds the sessions from three sides, as a broken page stops a scan.
func (t tx) sessionKeys() (keys [][]byte) {
	try(func() {
		for key := range t.under(sessionsBucket, nil) {
			keys = append(keys, bytes.Clone(key))
		}
	})
	try(func() {
		for key := range t.before(sessionsBucket, []byte{0xff}) {
			keys = append(keys, bytes.Clone(key))
		}
	})
	try(func() {
		for _, key := range t.under(ownersBucket, nil) {
			keys = append(keys, bytes.Clone(key))
		}
	})
	slices.SortFunc(keys, bytes.Compare)
	return slices.CompactFunc(keys, bytes.Equal)
}

func (t tx) isIrreplaceable(file *File) bool {
	_, err := os.Stat(file.Path)
	return err != nil || len(t.droppedTurns(file.Number)) > 0
}

func (t tx) droppedTurns(file uint64) (dropped []turnChange) {
	try(func() {
		for _, turn := range t.turnsOf(file) {
			if text := t.text(turn.Text); turn.Dropped {
				dropped = append(dropped, addition(turn, text))
			}
		}
	})
	return dropped
}

// homeOf returns the home that a rollout's path lies in.
func homeOf(path string) string {
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if base := filepath.Base(dir); base == codex.SessionsDir || base == codex.ArchiveDir {
			return filepath.Dir(dir)
		}
	}
	return filepath.Dir(path)
}

func (s *Store) salvageFile(old tx, home string, file *File) error {
	var spans []adapter.Span
	try(func() {
		for _, value := range old.under(chunksBucket, numbers(file.Number)) {
			try(func() { spans = append(spans, chunkSpans(value)...) })
		}
	})
	for i := range spans {
		try(func() { old.withTexts(file.Number, spans[i:i+1]) })
	}
	// Prompts are also stored apart, so those of a lost chunk can still be had.
	var prompts []adapter.Span
	try(func() {
		for _, turn := range old.turnsOf(file.Number) {
			if !turn.Dropped {
				prompts = append(prompts, adapter.Span{
					Type: adapter.TypePrompt, Step: turn.Step, Line: turn.Line, Revision: turn.Line, Offset: turn.Offset, Start: turn.Time,
					TurnID: turn.TurnID, Inherited: turn.Inherited, Text: old.text(turn.Text), Prompt: &adapter.Prompt{Actor: adapter.ActorHuman},
				})
			}
		}
	})
	reading := s.Begin(Source{Home: home, Rollout: file.Rollout, Path: file.Path, Archived: file.Archived})
	u, err := reading.Add(&codex.Batch{Spans: latest(append(prompts, spans...)), Summary: file.Summary})
	if err != nil {
		return err
	}
	for _, change := range old.droppedTurns(file.Number) {
		change.File = reading.file
		u.turns = append(u.turns, change)
	}
	return s.Commit(u.Finish(0, 0, ""))[0]
}
