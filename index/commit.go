package index

import "errors"

// ErrStale means that an update does not follow what is stored, because one
// before it was not committed. The file must be taken up again from its cursor.
var ErrStale = errors.New("the update does not follow the stored cursor")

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
