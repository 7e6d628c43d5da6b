package search

import (
	"iter"
	"slices"
	"strings"

	"github.com/codexd/codexd/search/internal/fulltext"
	"github.com/codexd/codexd/search/internal/query"
)

const (
	// A prefix with more completions than this is looked for in the texts.
	maxCompletions = 128
	// reranked is how many of the best matches are checked for holding the
	// query's words together, which puts them first.
	reranked = 100
)

// A plan says what the index can do for a query.
type plan struct {
	groups [][]string // a document must have a term of each
	verify bool       // and its text must still be checked
}

func (s *searcher) plan(reader *fulltext.Reader, q query.Query) (plan, error) {
	p := plan{verify: q.Signs != ""}
	planned := map[string]bool{}
	for _, term := range q.Terms {
		p.verify = p.verify || term.Negated || term.Exact || len(term.Tokens) > 1
		if term.Negated {
			continue
		}
		for _, token := range term.Tokens {
			// Having the whole or all of its parts is having, for each part, that or the whole.
			choices := [][]query.Token{{token}}
			if len(token.Parts) > 0 {
				p.verify, choices = true, nil
				for _, part := range token.Parts {
					choices = append(choices, []query.Token{token, part})
				}
			}
			for _, choice := range choices {
				group, err := s.group(reader, choice)
				if err != nil {
					return p, err
				}
				if key := strings.Join(group, " "); group == nil {
					p.verify = true
				} else if !planned[key] {
					planned[key], p.groups = true, append(p.groups, group)
				}
			}
		}
	}
	return p, nil
}

// group returns the terms that any of tokens stands for, or nil if they are too many.
func (s *searcher) group(reader *fulltext.Reader, tokens []query.Token) (group []string, err error) {
	for _, token := range tokens {
		if group = append(group, token.Stems...); token.Prefix && reader != nil {
			completions, err := reader.Completions(s.ctx, token.Folded, maxCompletions+1)
			if err != nil || len(completions) > maxCompletions {
				return nil, err
			}
			group = append(group, completions...)
		}
	}
	slices.Sort(group)
	return slices.Compact(group), nil
}

// holds reports whether a text that the plan found does match.
func (s *searcher) holds(p plan, q query.Query, text func() string) bool {
	if !p.verify {
		return true
	}
	loaded := text()
	if q.LacksSigns(loaded) {
		return false
	}
	s.matcher.Load(loaded)
	return s.matcher.Holds(q)
}

// ties yields the runs of matches that have one score.
func ties(matches []fulltext.Match) iter.Seq[[]fulltext.Match] {
	return func(yield func([]fulltext.Match) bool) {
		for len(matches) > 0 {
			n := 1
			for n < len(matches) && matches[n].Score == matches[0].Score {
				n++
			}
			if !yield(matches[:n]) {
				return
			}
			matches = matches[n:]
		}
	}
}
