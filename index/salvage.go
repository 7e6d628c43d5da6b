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
	"github.com/codexd/codexd/index/internal/pages"
)

// A wreck is a damaged store.
type wreck struct {
	file *os.File
	size int64
	db   *boltFile // nil if bbolt cannot open it
}

// try runs a read of a damaged store, which keeps whatever it got before failing.
func try(read func()) bool {
	return guard(func() error {
		read()
		return nil
	}) == nil
}

// walk visits a bucket by its tree, and reports whether all of it could be read.
func (w wreck) walk(name bucket, visit func(key, value []byte)) bool {
	whole := w.db != nil
	return whole && w.db.transact(false, func(t tx) error {
		for key, value := range t.under(name, nil) {
			whole = try(func() { visit(key, value) }) && whole
		}
		w.db.checkFrame(t)
		return nil
	}) == nil && whole
}

// comb is like walk, and goes on to every page of the file if that fails. visit
// then meets other buckets' entries too, which fail to decode, and old versions.
func (w wreck) comb(name bucket, visit func(key, value []byte)) {
	if !w.walk(name, visit) {
		for key, value := range pages.Entries(w.file, w.size) {
			try(func() { visit(key, value) })
		}
	}
}

// A find is what could be read of one stored file.
type find struct {
	*File
	home   uint64
	chunks map[uint64][]byte // by position
	turns  map[int]Turn      // by step
}

// finds returns the newest reading of each rollout, by number.
func (w wreck) finds() map[uint64]*find {
	newest := map[string]*find{}
	w.comb(sessionsBucket, func(key, value []byte) {
		_, home := splitSessionKey(key)
		for _, file := range decodeSession(value) {
			id := string(inHome(home, file.Rollout))
			if known := newest[id]; known == nil || cmp.Or(cmp.Compare(file.Number, known.Number), cmp.Compare(file.Offset, known.Offset)) > 0 {
				newest[id] = &find{file, home, map[uint64][]byte{}, map[int]Turn{}}
			}
		}
	})
	finds := map[uint64]*find{}
	for _, f := range newest {
		finds[f.Number] = f
	}
	w.comb(carriersBucket, func(key, value []byte) {
		if turn := decodeTurn(key, value); len(key) == 24 && finds[turn.File] != nil {
			finds[turn.File].turns[turn.Step] = turn
		}
	})
	return finds
}

func (f *find) isIrreplaceable() bool {
	for _, turn := range f.turns {
		if turn.Dropped {
			return true
		}
	}
	info, err := os.Stat(f.Path)
	return err != nil || f.Missing || info.Size() == 0
}

// fetch reads the chunks of finds, and returns their texts as stored.
func (w wreck) fetch(finds map[uint64]*find) (texts map[uint64][]byte) {
	w.comb(chunksBucket, func(key, value []byte) {
		if f := finds[number(key, 0)]; f != nil && len(key) == 16 {
			chunkText(value)
			if known := f.chunks[number(key, 1)]; known == nil || decodeChunkHead(value).lines > decodeChunkHead(known).lines {
				f.chunks[number(key, 1)] = bytes.Clone(value)
			}
		}
	})
	texts = map[uint64][]byte{}
	for _, f := range finds {
		for _, turn := range f.turns {
			texts[turn.Text] = nil
		}
	}
	w.comb(textsBucket, func(key, value []byte) {
		if known, wanted := texts[number(key, 0)]; wanted && known == nil && len(key) == 8 {
			_, err := codec.Unpack(value)
			sound(err)
			texts[number(key, 0)] = bytes.Clone(value)
		}
	})
	return texts
}

// salvage fills an empty store from the damaged one at path, and returns how
// many files it took.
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
		if Within(f.Path, cmp.Or(homes[f.home], "?")) {
			return homes[f.home]
		}
		return homeAbove(f.Path)
	}
	err = s.update(func(t tx) {
		for _, thread := range sortedKeys(stones) {
			t.put(forgottenBucket, []byte(thread), encodeRow(stones[thread]))
		}
		for number, f := range finds {
			// Freed pages can hold what was forgotten and not yet wiped.
			if !f.isIrreplaceable() || t.isForgotten(f.Thread) {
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
			u, addErr := finds[number].update(s, homeOf(finds[number]), texts)
			updates, err = append(updates, u), errors.Join(err, addErr)
		}
		if err = cmp.Or(err, cmp.Or(s.Commit(updates...)...)); err != nil {
			break
		}
	}
	return len(finds), err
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
				TurnID: turn.TurnID, Inherited: turn.Inherited, Prompt: &adapter.Prompt{Actor: adapter.ActorHuman},
			})
		} else if text(turn) != "" {
			dropped = append(dropped, addition(turn, text(turn)))
		}
	}
	for _, position := range sortedKeys(f.chunks) {
		try(func() { spans = append(spans, chunkSpans(f.chunks[position])...) })
	}
	spans = latest(spans)
	for i, span := range spans {
		if adapter.IsHuman(span) && span.Text == "" {
			spans[i].Text = text(f.turns[span.Step])
		}
	}
	u, err := reading.Add(&codex.Batch{Spans: spans, Summary: f.Summary})
	u.turns = append(u.turns, dropped...)
	return u.Finish(0, 0, ""), err
}
