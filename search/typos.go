package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/search/internal/fulltext"
	"github.com/codexd/codexd/search/internal/query"
	"github.com/codexd/codexd/search/internal/words"
)

const (
	maxCorrections = 8
	lettersPerEdit = 3 // a word needs more than this for each edit that is forgiven
)

// findWithTypos lets each word that nothing selected has stand for its nearest
// neighbours. The index holds every home, so it only suggests words: whether
// one counts is decided by searching for it.
func (s *searcher) findWithTypos(p pass) ([]Hit, error) {
	var changes []string
	present := map[string]bool{}
	for _, term := range p.Terms {
		for i, token := range term.Tokens {
			if term.Negated || present[token.Folded] || !mayBeTypo(token) {
				continue
			}
			has, err := s.has(token, p.filter)
			if err = cmp.Or(err, s.ctx.Err()); err != nil {
				return nil, err
			}
			if present[token.Folded] = has; has {
				continue
			}
			found, err := s.corrections(token.Folded, p.filter)
			if err != nil || len(found) == 0 {
				return nil, err
			}
			stems := slices.Clone(found)
			for _, word := range found {
				stems = append(stems, words.Stem(word))
			}
			term.Tokens[i].Stems = slices.Compact(slices.Sorted(slices.Values(stems)))
			longest := slices.MaxFunc(found, func(a, b string) int { return len(a) - len(b) }) // a word, where others are stems
			changes = append(changes, token.Folded+" → "+longest)
		}
	}
	if len(changes) == 0 {
		return nil, nil
	}
	hits, err := s.findWithSigns(p)
	if len(hits) > 0 {
		s.note("no exact match; forgiving typos: %s", strings.Join(changes, ", "))
	}
	for i := range hits {
		hits[i].near = s.query.Match == MatchClosest
	}
	return hits, err
}

func mayBeTypo(token query.Token) bool {
	return utf8.RuneCountInString(token.Folded) > lettersPerEdit && !strings.ContainsFunc(token.Folded, unicode.IsDigit)
}

func (s *searcher) has(token query.Token, filter index.Filter) (bool, error) {
	return s.exists(s.newPass(query.Query{Terms: []query.Term{{Tokens: []query.Token{token}}}}, filter, 1))
}

// corrections returns the words nearest to typo among those that are selected.
func (s *searcher) corrections(typo string, filter index.Filter) (found []string, err error) {
	for edits := 1; edits <= 2 && utf8.RuneCountInString(typo) > lettersPerEdit*edits && len(found) == 0; edits++ {
		near, err := s.neighbours(typo, edits)
		if err != nil {
			return nil, err
		}
		for _, word := range near {
			has, err := s.has(query.Token{Folded: word, Stems: []string{word}}, filter)
			if err != nil {
				return nil, err
			}
			if has {
				if found = append(found, word); len(found) == maxCorrections {
					break
				}
			}
		}
	}
	return found, nil
}

func (s *searcher) neighbours(word string, edits int) (all []string, err error) {
	for _, reader := range []*fulltext.Reader{s.prompts, s.secondary} {
		if reader != nil {
			near, err := reader.Neighbours(s.ctx, word, edits)
			if err != nil {
				return nil, err
			}
			all = append(all, near...)
		}
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}
