package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/codexd/codexd/search/internal/fulltext"
	"github.com/codexd/codexd/search/internal/query"
)

const (
	// replyWeight is what a word counts for in a turn's replies, against the same
	// word in its prompt. echoWeight is what the lesser adds where both have it.
	replyWeight = 0.6
	echoWeight  = 0.25
	// completeBonus multiplies the score of a turn whose prompt and one reply have
	// every word between them.
	completeBonus = 1.5
	// A clue is highlighted if it scores at least this share of the best one.
	worthMarking = 0.2
)

// The typical lengths are fixed, so that a score does not depend on how an index is merged.
var (
	amongPrompts = fulltext.Population{Length: 60}
	amongReplies = fulltext.Population{Tag: replyTag, Length: 60}
)

// A likeness ranks the documents of one index by any of a query's clues.
type likeness struct {
	*fulltext.Ranking
	clues []query.Clue
}

// rank returns nil if there is no index.
func (s *searcher) rank(reader *fulltext.Reader, q query.Query, among fulltext.Population) (*likeness, error) {
	if reader == nil {
		return nil, nil
	}
	l := &likeness{clues: q.Clues()}
	ranked, pairs := make([]fulltext.Word, len(l.clues)), pairCounter{searcher: s}
	for i, clue := range l.clues {
		word, first := fulltext.Word{Weight: clue.Weight, Filler: clue.Filler}, clue.Tokens[0]
		var err error
		switch {
		case clue.Pair() == "":
			if word.Terms, err = s.group(reader, clue.Tokens); word.Terms == nil {
				word.Terms = first.Stems // a prefix with too many completions
			}
		case reader == s.secondary:
			word.Terms = []string{clue.Pair()}
		default:
			word.Terms, word.Count = []string{first.Folded, clue.Tokens[1].Folded}, pairs.counter(first.Folded+clue.Tokens[1].Folded)
		}
		if ranked[i] = word; err != nil {
			return nil, err
		}
	}
	var err error
	l.Ranking, err = reader.Rank(s.ctx, ranked, among)
	return l, cmp.Or(err, pairs.err)
}

// marks returns the query to highlight a text by, given what each clue scored in
// it. Words such as "the" are left out where there are better ones.
func (l *likeness) marks(scores []float64) (q query.Query) {
	best := slices.Max(scores)
	for i, clue := range l.clues {
		if scores[i] > 0 && scores[i] >= worthMarking*best {
			q.Terms = append(q.Terms, clue.Term)
		}
	}
	return q
}

// share returns how much of the query the clues that score make up, by their rarity.
// Fillers do not count.
func (l *likeness) share(scores []float64) float64 {
	some, all := 0.0, 0.0
	for i, score := range scores {
		if l.clues[i].Filler {
			continue
		}
		if all += l.Rarity(i); score > 0 {
			some += l.Rarity(i)
		}
	}
	if some == 0 {
		return 0
	}
	return some / all
}

// isComplete reports whether each clue that was ranked by scores in one of some texts.
func (l *likeness) isComplete(texts ...[]float64) bool {
	for i, clue := range l.clues {
		if !clue.IsMinor() && l.Rarity(i) > 0 && !slices.ContainsFunc(texts, func(scores []float64) bool { return scores[i] > 0 }) {
			return false
		}
	}
	return true
}

// combine returns a turn's score from each clue's in its prompt and its replies.
func combine(prompt, replies []float64) (score float64) {
	for i, p := range prompt {
		r := replyWeight * replies[i]
		score += max(p, r) + echoWeight*min(p, r)
	}
	return score
}

// rounded returns a score without the digits that mean nothing.
func rounded(score float64) float64 { return math.Round(score*1e4) / 1e4 }
