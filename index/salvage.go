package index

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	bolt "go.etcd.io/bbolt"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/codex"
	"github.com/codexd/codexd/index/internal/codec"
)

// salvage fills an empty store from the damaged one at path, and returns how
// many of the files that it took are known to be gone.
func (s *Store) salvage(path string) (salvaged int, err error) {
	var w wreck
	if w.file, err = os.Open(path); err != nil {
		return 0, err
	}
	defer w.file.Close()
	info, err := w.file.Stat()
	if err != nil {
		return 0, err
	}
	if w.size = info.Size(); w.size > 0 {
		if w.db, err = openBolt(path, bolt.Options{ReadOnly: true}); err == nil {
			defer w.db.Close()
		}
	}
	finds, homes, names := w.finds(), map[uint64]string{}, map[string][]byte{}
	w.walk(homesBucket, func(path, home []byte) { homes[number(home, 0)] = string(path) })
	w.walk(namesBucket, func(key, name []byte) { names[string(key)] = bytes.Clone(name) })
	stones := map[string]tombstone{}
	w.walk(forgottenBucket, func(thread, value []byte) { stones[string(thread)] = decodeRow[tombstone](value) })
	homeOf := func(f *find) string {
		if home, known := homes[f.home]; known || f.isNameless() {
			return home
		}
		return homeAbove(f.Path)
	}
	err = s.update(func(t tx) {
		for _, thread := range sortedKeys(stones) {
			t.put(forgottenBucket, []byte(thread), encodeRow(stones[thread]))
		}
		for number, f := range finds {
			// Freed pages can hold what was forgotten and not yet wiped.
			if !f.isIrreplaceable() || t.isForgotten(f.Thread) || homeOf(f) == "" {
				delete(finds, number)
			} else if name := names[string(inHome(f.home, f.Thread))]; name != nil {
				t.put(namesBucket, inHome(t.addHome(homeOf(f)), f.Thread), name)
			}
		}
	})
	texts := w.fetch(finds)
	const group = 256
	for numbers := range slices.Chunk(sortedKeys(finds), group) {
		var updates []*Update
		for _, number := range numbers {
			f := finds[number]
			if !f.isNameless() {
				salvaged++
			}
			u, addErr := f.update(s, homeOf(f), texts)
			updates, err = append(updates, u), errors.Join(err, addErr)
		}
		if err = cmp.Or(err, cmp.Or(s.Commit(updates...)...)); err != nil {
			break
		}
	}
	return salvaged, err
}

// homeAbove returns the home that a rollout's path lies in.
func homeAbove(path string) string {
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if base := filepath.Base(dir); base == codex.SessionsDir || base == codex.ArchiveDir {
			return filepath.Dir(dir)
		}
	}
	return filepath.Dir(path)
}

func (f *find) update(s *Store, home string, texts map[uint64][]byte) (*Update, error) {
	text := func(turn Turn) string {
		data, _ := codec.Unpack(texts[turn.Text]) // empty if it is lost
		return string(data)
	}
	reading := s.Begin(Source{Home: home, Rollout: f.Rollout, Path: f.Path, Archived: f.Archived})
	var spans []adapter.Span
	var dropped []turnChange
	// Prompts are also stored apart, so those of a lost chunk can still be had.
	for _, turn := range f.turns {
		if turn.File = reading.file; !turn.Dropped {
			spans = append(spans, adapter.Span{
				Type: adapter.TypePrompt, Step: turn.Step, Line: turn.Line, Revision: turn.Line, Offset: turn.Offset, Start: turn.Time,
				TurnID: turn.TurnID, Inherited: turn.Inherited, Serial: turn.Serial,
				Prompt: &adapter.Prompt{Actor: adapter.ActorHuman, Question: turn.Question},
			})
		} else if text(turn) != "" {
			dropped = append(dropped, addition(turn, text(turn)))
		}
	}
	for _, position := range sortedKeys(f.chunks) {
		try(func() { spans = append(spans, decodeChunk(f.chunks[position]).spans()...) })
	}
	spans = latest(spans)
	for i, span := range spans {
		if adapter.IsHuman(span) && span.Text == "" {
			spans[i].Text = text(f.turns[span.Step])
		}
		if f.isNameless() {
			f.Tally.Add(spans[i])
		}
	}
	u, err := reading.Add(&codex.Batch{Spans: spans, Summary: f.Summary})
	u.turns = append(u.turns, dropped...)
	return u.Finish(0, 0, ""), err
}
