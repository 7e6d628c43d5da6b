package index

import (
	"errors"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/codex"
	"github.com/codexd/codexd/index/internal/codec"
)

// ErrStale means that an update does not follow what is stored, because one
// before it was not committed. The file must be taken up again from its cursor.
var ErrStale = errors.New("the update does not follow the stored cursor")

// Source describes a rollout on disk.
type Source struct {
	Home     string
	Rollout  string
	Path     string
	Archived bool
	// Identity is the caller's way to tell that a path names another file.
	Identity uint64
}

// A Reading turns successive batches of one rollout into updates. It does the
// costly part of storing them, so that many can be prepared at once for one
// writer. It is not safe for concurrent use.
type Reading struct {
	store  *Store
	source Source
	file   uint64
	offset int64
}

// Continue returns a reading that appends to what a cursor stands for.
func (s *Store) Continue(source Source, cursor Cursor) *Reading {
	return &Reading{store: s, source: source, file: cursor.file, offset: cursor.Offset}
}

// Begin returns a reading from the start of a rollout. If an earlier one is
// stored, it stands until this one is finished, and then goes in the same
// transaction.
func (s *Store) Begin(source Source) *Reading {
	return &Reading{store: s, source: source, file: s.lastFile.Add(1)}
}

// An Update is a change to one rollout's data, ready to be committed.
type Update struct {
	source Source
	from   int64 // the offset that it follows
	file   *File // nil if it brings no data
	state  []byte
	chunks []newChunk
	turns  []turnChange
	tables []tableWrite

	finished    bool
	discard     bool
	empty       bool // the file has not one whole line
	fingerprint uint64
	size        int64
	problem     string
}

// Size is roughly how many bytes the update will write.
func (u *Update) Size() int {
	size := len(u.state) + 1024
	for _, c := range u.chunks {
		size += len(c.frame) + len(c.batch)
	}
	for _, change := range u.turns {
		size += len(change.value)
	}
	return size
}

// Add returns the update that stores a batch.
func (r *Reading) Add(batch *codex.Batch) (*Update, error) {
	if batch.Restart {
		*r = *r.store.Begin(r.source)
	}
	u := &Update{source: r.source, from: r.offset}
	if batch.Summary.Thread == "" {
		u.empty = true
		return u, nil
	}
	u.file = &File{
		Part:   codex.Part{Summary: batch.Summary, Path: r.source.Path},
		Number: r.file, Identity: r.source.Identity, Archived: r.source.Archived,
	}
	if !isCompressed(r.source.Path) {
		u.size = batch.Summary.Offset
	}
	var state []byte
	err := r.store.view(func(t tx) error {
		if u.discard = t.isBarred(u.file.Thread); !u.discard {
			state = t.withoutForgotten(batch)
		}
		return nil
	})
	// This is outside the transaction, which would keep the writer from reusing pages.
	if err == nil && !u.discard {
		err = guard(func() error {
			u.encode(batch.Spans, batch.Superseded, state)
			return nil
		})
	}
	r.offset = batch.Summary.Offset
	return u, err
}

func (u *Update) encode(spans, superseded []adapter.Span, state []byte) {
	if state != nil {
		u.state = codec.Compress(state)
	}
	u.chunks = encodeChunks(spans, u.from > 0)
	u.turns = turnChanges(u.file, spans, superseded)
	u.tables = prepareTables(tables, u.file, spans, superseded)
}

// Note returns an update that brings no data, for [Update.Finish] to record why.
func (s *Store) Note(source Source) *Update { return &Update{source: source} }

// Discard returns an update that removes what is stored of a rollout.
func (s *Store) Discard(source Source) *Update { return &Update{source: source, discard: true} }

// Discards reports whether the rollout is not to be stored, so that reading on
// is useless.
func (u *Update) Discards() bool { return u.discard }

// Finish marks u as the last of its reading, with the file's fingerprint and
// size as of before it. A problem says why not all of the file could be read.
func (u *Update) Finish(fingerprint uint64, size int64, problem string) *Update {
	u.finished, u.fingerprint, u.size, u.problem = true, fingerprint, size, problem
	return u
}

// Commit stores updates, each with the cursor that follows it, in one
// transaction. It returns an error for each that was left out.
func (s *Store) Commit(updates ...*Update) []error {
	errs := make([]error, len(updates))
	err := s.update(func(t tx) {
		for i, u := range updates {
			errs[i] = t.apply(u)
		}
		if last := s.lastFile.Load(); last != number(t.get(metaBucket, []byte(filesKey)), 0) {
			t.put(metaBucket, []byte(filesKey), numbers(last))
		}
	})
	if err != nil {
		for i := range errs {
			errs[i] = err
		}
	}
	return errs
}

func (t tx) apply(u *Update) error {
	home, rollout := t.addHome(u.source.Home), u.source.Rollout
	seen := t.seen(home, rollout)
	switch {
	case u.discard:
		t.purge(seen.file)
		seen = Seen{}
	case u.empty && seen.file != 0: // The file counts as deleted, and what it holds next is no append.
		t.markMissing(seen.file)
		t.remove(statesBucket, numbers(seen.file))
	case u.file == nil:
	case seen.file == u.file.Number && seen.Offset == u.from, seen.file == 0 && u.from == 0:
		t.journalIfEmpty(u)
		t.write(u, true)
		seen = t.publish(home, u)
	case seen.file == u.file.Number, int64(number(t.get(stagedBucket, numbers(u.file.Number)), 0)) != u.from:
		return ErrStale
	case !u.finished:
		t.write(u, false)
		t.put(stagedBucket, numbers(u.file.Number), numbers(uint64(u.file.Offset)))
		return nil
	case u.problem != "" && u.file.Offset < seen.Offset: // A broken copy never replaces a longer, intact one.
		t.purge(u.file.Number)
	default:
		t.write(u, false)
		t.replace(seen.file, u.file)
		seen = t.publish(home, u)
	}
	seen.Fingerprint, seen.Size, seen.Missing = u.fingerprint, u.size, false
	t.putSeen(home, rollout, seen)
	if key := inHome(home, rollout); u.problem != "" {
		t.put(problemsBucket, key, encodeRow(Problem{File: u.source.Path, Reason: u.problem, Kind: Unreadable}))
	} else {
		t.remove(problemsBucket, key)
	}
	return nil
}

func (t tx) write(u *Update, live bool) {
	for _, c := range u.chunks {
		t.addChunk(u.file.Number, c, live)
	}
	t.changeTurns(u.turns)
	for _, write := range u.tables {
		write(t)
	}
}

func (t tx) publish(home uint64, u *Update) Seen {
	u.file.Chunks, _ = t.lastChunk(u.file.Number)
	t.attach(home, u.file)
	if u.state != nil {
		t.put(statesBucket, numbers(u.file.Number), u.state)
	} else {
		t.remove(statesBucket, numbers(u.file.Number))
	}
	return Seen{file: u.file.Number, Offset: u.file.Offset, BoundaryUnknown: u.file.BoundaryUnknown}
}

// replace swaps a finished reading in for the one before it.
func (t tx) replace(old uint64, file *File) {
	_, row := t.owner(old)
	t.keepDropped(row.file(old), file)
	t.purge(old)
	t.remove(stagedBucket, numbers(file.Number))
	t.journalAll(file.Number)
}

func isCompressed(path string) bool {
	name, _ := codex.ParseName(path)
	return name.Compressed
}
