package index

import (
	"bytes"
	"cmp"
	"os"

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
func (w wreck) comb(name bucket, visit func(key, value []byte)) (whole bool) {
	if whole = w.walk(name, visit); !whole {
		for key, value := range pages.Entries(w.file, w.size) {
			try(func() { visit(key, value) })
		}
	}
	return whole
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
	whole := w.comb(sessionsBucket, func(key, value []byte) {
		_, home := splitSessionKey(key)
		for _, file := range decodeSession(value) {
			id := string(inHome(home, file.Rollout))
			if known := newest[id]; known == nil || cmp.Or(cmp.Compare(file.Number, known.Number), cmp.Compare(file.Offset, known.Offset)) > 0 {
				newest[id] = &find{file, home, map[uint64][]byte{}, map[int]Turn{}}
			}
		}
	})
	if !whole {
		w.addNameless(newest)
	}
	finds := map[uint64]*find{}
	for _, f := range newest {
		finds[f.Number] = f
	}
	w.comb(occurrencesBucket, func(key, value []byte) {
		if turn := decodeTurn(key, value); len(key) == 24 && finds[turn.File] != nil {
			finds[turn.File].turns[turn.Step] = turn
		}
	})
	return finds
}

// addNameless adds the files whose rows are lost, and with them their paths and
// headers. If such a file still exists, reading it again replaces this.
func (w wreck) addNameless(finds map[string]*find) {
	w.walk(rolloutsBucket, func(key, value []byte) {
		if file := decodeSeen(value).file; file != 0 && finds[string(key)] == nil {
			f := &find{&File{Number: file}, number(key, 0), map[uint64][]byte{}, map[int]Turn{}}
			f.Rollout, f.Thread, finds[string(key)] = string(key[8:]), string(key[8:]), f
			_ = w.db.transact(false, func(t tx) error { // otherwise it is taken for its thread's first file
				thread, _ := splitSessionKey(t.get(ownersBucket, numbers(file)))
				f.Thread = string(thread)
				return nil
			})
		}
	})
}

func (f *find) isNameless() bool { return f.Path == "" }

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
			decodeChunk(value).encodedBatches()
			if known := f.chunks[number(key, 1)]; known == nil || decodeChunk(value).batches > decodeChunk(known).batches {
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
			failIfCorrupt(err)
			texts[number(key, 0)] = bytes.Clone(value)
		}
	})
	return texts
}
