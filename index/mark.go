package index

// A Mark is a follower's place in the journal. A stamp alone will not do, because
// an older store that is put back gives the same stamps to other changes.
type Mark struct {
	Stamp uint64 `json:"stamp"`
	// Written is when that change was committed, in Unix nanoseconds. It is 0 for
	// a change of store format 1.
	Written int64 `json:"written,omitempty"`
}

// MarkAt returns the mark of a follower that has dealt with the changes up to a stamp.
func (v *View) MarkAt(stamp uint64) Mark {
	return Mark{stamp, decodeJournalEntry(v.tx.get(journalBucket, numbers(stamp))).written}
}

// Resume returns the stamp to go on from, and whether the journal still holds the
// change that the mark names. If not, the stamp is that of the last change that
// the follower has seen in this store.
func (v *View) Resume(m Mark) (after uint64, proven bool) {
	if m.Stamp <= v.LastStamp() && v.MarkAt(m.Stamp) == m {
		return m.Stamp, true
	}
	for key, value := range v.tx.before(journalBucket, numbers(m.Stamp+1)) {
		if decodeJournalEntry(value).written <= m.Written {
			return number(key, 0), false
		}
	}
	return 0, false
}
