package query

import (
	"slices"
	"strings"

	"github.com/codexd/codexd/search/internal/words"
)

// maxClues bounds the work for a pasted page, whose start is enough to find it by.
const maxClues = 96

var (
	PartWeight = 0.5
	CharWeight = 0.3
	PairWeight = 1.0
)

// A Clue is one of the things that a query's likeness to a text is summed from: a
// word, a part of an identifier, or one or two characters of a script without spaces.
type Clue struct {
	Term
	Weight float64
}

// Pair returns the index's term for a clue of two characters, and otherwise "".
func (c Clue) Pair() string {
	if len(c.Tokens) < 2 {
		return ""
	}
	return words.Pair(c.Tokens[0].Folded, c.Tokens[1].Folded)
}

// Clues returns the distinct clues of the terms that q wants.
func (q Query) Clues() (clues []Clue) {
	places := map[string]int{}
	add := func(weight float64, tokens ...Token) {
		clue := Clue{Term{Tokens: tokens}, weight}
		key := clue.Pair() + strings.Join(tokens[0].Stems, " ")
		if at, known := places[key]; known {
			clues[at].Weight = max(clues[at].Weight, weight)
		} else if len(clues) < maxClues && weight > 0 {
			places[key], clues = len(clues), append(clues, clue)
		}
	}
	for _, term := range q.Terms {
		for i, token := range term.Tokens {
			if term.Negated {
				break
			}
			if token.touches {
				add(PairWeight, term.Tokens[i-1], token)
			}
			if token.touches || i+1 < len(term.Tokens) && term.Tokens[i+1].touches {
				token.Prefix = false
				add(CharWeight, token)
				continue
			}
			add(1, token)
			for _, part := range token.Parts {
				add(PartWeight, part)
			}
		}
	}
	return clues
}

// Binding returns the terms of q that a near match must obey too: its phrases and
// its exclusions.
func (q Query) Binding() Query {
	return Query{Terms: slices.DeleteFunc(slices.Clone(q.Terms), func(t Term) bool { return !t.Quoted && !t.Negated })}
}

// Obeys is like [Matcher.Holds], but lets an exclusion such as -rf pass where the
// text has it as a flag.
func (m *Matcher) Obeys(q Query) bool {
	return !slices.ContainsFunc(q.Terms, func(term Term) bool {
		if m.Has(term) != term.Negated {
			return false
		}
		term.Exact = true
		return !term.Negated || term.Before == "" || !m.Has(term)
	})
}
