package search

import (
	"iter"
	"slices"
	"strings"

	"github.com/codexd/codexd/search/internal/fulltext"
	"github.com/codexd/codexd/search/internal/query"
)

// A nearPass finds the texts that are most like a query. Its sequences end early
// when err is set.
type nearPass struct {
	*searcher
	pass
	taken map[hitKey]bool // hits that are in the answer already
	err   error

	binding query.Query // the phrases and exclusions
	// The rankings of the two indexes. One that is empty or not asked for is nil.
	ofPrompts, ofSecondary *likeness
}

// ok keeps the first error, and reports whether there has been none.
func (n *nearPass) ok(err error) bool {
	if n.err == nil {
		n.err = err
	}
	if n.err == nil {
		n.err = n.ctx.Err()
	}
	return n.err == nil
}

// hits yields first, and then the other near matches, best first.
func (n *nearPass) hits(first []Hit) iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		send := func(hits iter.Seq[Hit], lacking ...string) bool {
			for hit := range hits {
				if n.taken[hit.key()] {
					continue
				}
				n.taken[hit.key()], hit.near = true, true
				if hit.Missing = append(hit.Missing, lacking...); !yield(hit) {
					return false
				}
			}
			return n.err == nil
		}
		if !send(slices.Values(first)) || !n.prepare() || !send(n.ranked()) {
			return
		}
		// Words such as "last day" may not have been meant as a period at all.
		if intent := n.query.Intent; len(n.taken) == 0 && intent != nil && intent.Period != "" && !intent.Asked {
			n.filter = n.query.Filter
			if send(n.ranked(), strings.Fields(intent.PeriodWords)...); len(n.taken) > 0 {
				n.note("nothing is from that period; these are from other times")
			}
		}
	}
}

// prepare ranks the indexes, and reports whether there is anything to rank by.
func (n *nearPass) prepare() bool {
	if n.binding = n.Binding(); len(n.Clues()) == 0 {
		return false
	}
	var err error
	if n.in == InPrompts || n.in == InAll {
		n.ofPrompts, err = n.rank(n.prompts, n.Query, amongPrompts)
	}
	if !n.ok(err) || n.query.Inherited == only {
		return n.err == nil
	}
	among := amongReplies
	if n.in == InCommands {
		among.Tag = ""
	}
	q, err := n.withCommits(n.Query)
	if n.ok(err) {
		n.ofSecondary, err = n.rank(n.secondary, q, among)
	}
	return n.ok(err)
}

func (n *nearPass) ranked() iter.Seq[Hit] {
	switch n.in {
	case InPrompts:
		return n.turns()
	case InAll:
		// The store may be read by one goroutine only, so one side is read ahead.
		var spans []Hit
		for hit := range n.spans() {
			if spans = append(spans, hit); n.query.Limit > 0 && len(spans) > 4*(n.query.Offset+n.query.Limit)+len(n.taken) {
				break
			}
		}
		return merge(spans, n.turns(), bestFirst)
	}
	return n.spans()
}

// spans yields the replies and commands that are like the query.
func (n *nearPass) spans() iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		if n.ofSecondary == nil {
			return
		}
		mayObey, inPeriod := n.mayObey(n.secondary), n.periodHolders(n.secondary)
		for tie := range n.ofSecondary.Best() {
			found, err := n.candidates(slices.DeleteFunc(tie, func(m fulltext.Match) bool { return !mayObey(m) }), n.query.Filter, n.in)
			if !n.ok(err) {
				return
			}
			for _, c := range found {
				if !n.filter.Covers(c.time) && !inPeriod[c.Document] {
					continue
				}
				hit, _, ok := n.spanHit(c, n.filter)
				if !ok || !n.obeys(hit.Text) {
					continue
				}
				hit.Score, hit.marks = rounded(c.Score), n.ofSecondary.marks(n.ofSecondary.Scores(c.Match))
				if !yield(hit) {
					return
				}
			}
		}
	}
}

// merge yields the items of two sorted lists in order.
func merge[T any](list []T, rest iter.Seq[T], compare func(a, b T) int) iter.Seq[T] {
	return func(yield func(T) bool) {
		next := 0
		for item := range rest {
			for ; next < len(list) && compare(list[next], item) <= 0; next++ {
				if !yield(list[next]) {
					return
				}
			}
			if !yield(item) {
				return
			}
		}
		for next < len(list) && yield(list[next]) {
			next++
		}
	}
}
