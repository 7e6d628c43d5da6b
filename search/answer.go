package search

import (
	"iter"
	"slices"
)

const (
	// How many near matches are a few, where they are the whole answer and where
	// they follow full matches.
	fewAlone     = 5
	fewAfterFull = 3
	// maxFolded bounds the hits that are read to fill a folded page.
	maxFolded = 20_000
)

// An answer gathers the rows of a result.
type answer struct {
	*searcher
	rows     []Hit           // to the end of the page, and one more if there is one
	forgiven []Hit           // found only by forgiving typos, in a closest search
	full     map[hitKey]bool // every full match found, folded or not
	result   Result
}

// room returns how many more rows are wanted, or -1 for all.
func (a *answer) room() int {
	if a.query.Limit == 0 {
		return -1
	}
	return max(0, a.query.Offset+a.query.Limit+1-len(a.rows))
}

// addFull finds the full matches. Folded ones take no row, so it asks for more until
// the page is full.
func (a *answer) addFull() error {
	rows := a.room()
	want := max(rows, 0)
	if a.folds() {
		want += want / 2
	}
	for ; ; want *= 4 {
		hits, err := a.findFull(want)
		if err != nil {
			return err
		}
		exhausted := want == 0 || len(hits) < want
		if !exhausted {
			hits = hits[:want] // each of the passes that were joined is complete only so far
		}
		a.forgiven = nil
		for _, hit := range hits {
			if hit.near {
				a.forgiven = append(a.forgiven, hit)
			}
		}
		hits = slices.DeleteFunc(hits, func(h Hit) bool { return h.near })
		a.rows, a.full = hits, keysOf(hits)
		if rows >= 0 || a.folds() { // Otherwise all are taken, and they may be too many to copy.
			a.rows = a.take(slices.Values(hits), rows)
		}
		if exhausted || len(a.rows) == rows || len(a.forgiven) > 0 || want > maxFolded {
			a.result.More = !exhausted && len(a.forgiven) == 0
			return nil
		}
	}
}

// wantsNear reports whether near matches are to follow the rows so far.
func (a *answer) wantsNear() bool {
	return a.query.Match == MatchClosest && a.room() != 0 && !a.result.More
}

// wantsReplies reports whether the second index is needed only now, because the
// prompts have no full match for a query that has words.
func (a *answer) wantsReplies() bool {
	if !a.wantsNear() || len(a.rows) > 0 || a.query.NeedsSecondary() {
		return false
	}
	p, _ := a.topicPass(0) // the query has been parsed before
	return len(p.Clues()) > 0 || p.Signs != ""
}

// addNear adds the near matches, and says where else there are full ones.
func (a *answer) addNear() error {
	p, err := a.topicPass(0)
	if err != nil {
		return err
	}
	if len(a.rows) == 0 && p.in == InPrompts {
		if a.result.Elsewhere, err = a.elsewhere(p); err != nil {
			return err
		}
	}
	rows, few := a.room(), fewAlone
	if len(a.rows) > 0 {
		few = fewAfterFull
	}
	few = max(few, len(a.take(slices.Values(a.forgiven), rows))) // they were all that a strict search would show
	keepFew := a.query.FewNear && (rows < 0 || few+1 < rows)
	if keepFew {
		rows = few + 1
	}
	near := &nearPass{searcher: a.searcher, pass: p, taken: a.full}
	found := a.take(near.hits(a.forgiven), rows)
	if a.result.MoreNear = keepFew && len(found) > few; a.result.MoreNear {
		found = found[:few]
	}
	a.rows = append(a.rows, found...)
	return near.err
}

// elsewhere returns those of replies and commands that have a full match.
func (a *answer) elsewhere(p pass) (places []In, err error) {
	for _, p.in = range []In{InReplies, InCommands} {
		found, err := a.exists(p)
		if err != nil {
			return nil, err
		}
		if found {
			places = append(places, p.in)
		}
	}
	return places, nil
}

// finish cuts the page out of the rows, and gives each its snippet.
func (a *answer) finish() Result {
	hits := a.rows[min(a.query.Offset, len(a.rows)):]
	if limit := a.query.Limit; limit > 0 && len(hits) > limit {
		hits, a.result.More = hits[:limit], true
	}
	topic, _ := a.topicPass(0) // the query has been parsed before
	for i := range hits {
		a.describe(&hits[i], topic.Query)
	}
	a.result.Hits, a.result.Notes, a.result.Inexact = hits, a.notes, a.inexact
	return a.result
}

func (a *answer) folds() bool { return a.query.Fold && a.query.Match == MatchClosest }

// take returns the first rows of hits, or all if that is negative.
func (a *answer) take(hits iter.Seq[Hit], rows int) []Hit {
	list := folding{off: !a.folds(), oneSession: a.session != nil}
	for hit := range hits {
		if list.add(hit); len(list.rows) == rows {
			break
		}
	}
	return list.rows
}
