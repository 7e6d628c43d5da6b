package search

import (
	"cmp"
	"iter"
	"slices"

	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/search/internal/fulltext"
)

// A nearTurn is a turn that is like the query, by its prompt or by what surrounds it.
type nearTurn struct {
	index.Turn
	document fulltext.Match // of its prompt
	indexed  bool           // whether it has one
	support  *support       // nil if only its prompt counts
	score    float64
	rank     int // 1 if its session's name has every word, which puts it first
}

func compareNearTurns(a, b nearTurn) int {
	return cmp.Or(b.rank-a.rank, cmp.Compare(b.score, a.score), index.CompareTurns(a.Turn, b.Turn))
}

// turns yields the turns that are like the query.
func (n *nearPass) turns() iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		if n.ofPrompts == nil {
			return
		}
		inPeriod := n.periodHolders(n.prompts)
		for turn := range merge(n.supportedTurns(), n.plainTurns(inPeriod), compareNearTurns) {
			if !n.query.Covers(turn.Time) || !n.filter.Covers(turn.Time) && (!turn.indexed || !inPeriod[turn.document.Document]) {
				continue
			}
			hits := n.hitsOf(turn.Turn, n.filter)
			if len(hits) == 0 || !n.obeys(hits[0].Text) {
				continue
			}
			own := n.promptScores(turn)
			for _, hit := range hits {
				hit.Score, hit.rank, hit.marks = rounded(turn.score), turn.rank, n.ofPrompts.marks(own)
				if turn.support != nil {
					hit.via = func() *Via { return n.via(turn, own) }
				}
				if !yield(hit) {
					return
				}
			}
		}
	}
}

func (n *nearPass) promptScores(turn nearTurn) []float64 {
	if !turn.indexed {
		return make([]float64, len(n.ofPrompts.clues))
	}
	return n.ofPrompts.Scores(turn.document)
}

// plainTurns yields turns by the likeness of their prompts alone. One that has
// support comes again here, later, and is then dropped as already taken.
func (n *nearPass) plainTurns(inPeriod map[fulltext.Document]bool) iter.Seq[nearTurn] {
	return func(yield func(nearTurn) bool) {
		mayObey, inSession := n.mayObey(n.prompts), n.textsOfSession()
		for tie := range n.ofPrompts.Best() {
			var turns []nearTurn
			for _, match := range tie {
				text, err := n.textOf(match)
				if !n.ok(err) {
					return
				}
				if !mayObey(match) || inSession != nil && !inSession[text] || !inPeriod[match.Document] && !n.mayBeWithin(n.filter, text) {
					continue
				}
				for _, turn := range n.copies.turns(text) {
					turns = append(turns, nearTurn{Turn: turn, document: match, indexed: true, score: match.Score})
				}
			}
			slices.SortFunc(turns, compareNearTurns)
			for _, turn := range turns {
				if !yield(turn) {
					return
				}
			}
		}
	}
}
