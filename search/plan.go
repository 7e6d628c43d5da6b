package search

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codexd/codexd/search/internal/fulltext"
	"github.com/codexd/codexd/search/internal/query"
	"github.com/codexd/codexd/search/internal/words"
)

const (
	// A prefix with more completions than this is looked for in the texts.
	maxCompletions = 128
	maxCorrections = 8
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
		p.verify = p.verify || term.Negated || len(term.Tokens) > 1
		if term.Negated {
			continue
		}
		for _, token := range term.Tokens {
			group := token.Stems
			if token.Prefix && reader != nil {
				completions, err := reader.Completions(s.ctx, token.Folded, maxCompletions+1)
				if err != nil {
					return p, err
				}
				if len(completions) > maxCompletions {
					p.verify = true
					continue
				}
				group = slices.Compact(slices.Sorted(slices.Values(append(completions, group...))))
			}
			if key := strings.Join(group, " "); !planned[key] {
				planned[key], p.groups = true, append(p.groups, group)
			}
		}
	}
	return p, nil
}

// holds reports whether a text that the plan found does match.
func (s *searcher) holds(p plan, q query.Query, text func() string) bool {
	if !p.verify {
		return true
	}
	s.matcher.Load(text())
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

// forgive makes each word of q that no document has stand for its nearest
// neighbours, and describes the changes.
func (s *searcher) forgive(q query.Query) (changes []string, err error) {
	for _, term := range q.Terms {
		for i, token := range term.Tokens {
			if term.Negated || strings.ContainsFunc(token.Folded, unicode.IsDigit) {
				continue
			}
			found, err := s.corrections(token)
			if err != nil {
				return nil, err
			}
			if len(found) == 0 {
				continue
			}
			stems := make([]string, len(found))
			for j, word := range found {
				stems[j] = words.Stem(word)
			}
			term.Tokens[i].Stems = slices.Compact(slices.Sorted(slices.Values(append(stems, found...))))
			longest := slices.MaxFunc(found, func(a, b string) int { return len(a) - len(b) }) // a word, where others are stems
			changes = append(changes, token.Folded+" → "+longest)
		}
	}
	return changes, nil
}

func (s *searcher) corrections(token query.Token) (found []string, err error) {
	readers := slices.DeleteFunc([]*fulltext.Reader{s.prompts, s.deeds}, func(r *fulltext.Reader) bool { return r == nil })
	if s.query.In == InReplies || s.query.In == InCommands {
		readers = slices.DeleteFunc(readers, func(r *fulltext.Reader) bool { return r == s.prompts })
	}
	for _, reader := range readers {
		if has, err := reader.Has(s.ctx, token.Stems[0]); has || err != nil {
			return nil, err
		}
	}
	length := utf8.RuneCountInString(token.Folded)
	for edits := 1; edits <= 2 && length > 3*edits && len(found) == 0; edits++ {
		for _, reader := range readers {
			near, err := reader.Neighbours(s.ctx, token.Folded, edits, maxCorrections)
			if err != nil {
				return nil, err
			}
			found = append(found, near...)
		}
	}
	return found, nil
}
