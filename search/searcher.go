package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/search/internal/fulltext"
	"github.com/codexd/codexd/search/internal/query"
)

// A searcher answers one query.
type searcher struct {
	ctx                context.Context
	query              Query
	view               *index.View
	prompts, secondary *fulltext.Reader // nil if empty or not asked for
	indexed            uint64           // the last text that prompts is sure to have
	session            *index.Session   // the only one asked for, if any
	matcher            query.Matcher
	notes              []string
}

// A pass is one way of reading the query.
type pass struct {
	query.Query
	filter index.Filter
	want   int // how many hits are enough; 0 for all
}

func (p pass) satisfied(hits []Hit) bool { return p.want > 0 && len(hits) >= p.want }

func (s *searcher) run() (result Result, err error) {
	q := s.query
	if q.Session != "" {
		if s.session, err = s.view.Resolve(q.Session); err != nil {
			return result, err
		}
	}
	main := pass{filter: q.Filter}
	if q.Limit > 0 {
		main.want = q.Offset + q.Limit + 1
	}
	text := q.Text
	var quoted []Hit
	switch question := q.Question; {
	case question == nil:
	case question.Problem != "":
		s.note("not read as a question: %s", question.Problem)
	default:
		if quoted, err = s.find(pass{query.Phrase(q.Text), main.filter, main.want}); err != nil {
			return result, err
		}
		text, main.filter = question.Topic, question.narrow(main.filter)
		s.note("%s", question.describe(len(quoted) > 0, q.Sort))
	}
	if main.Query, err = query.Parse(text, q.Typing); err != nil {
		return result, err
	}
	hits, err := s.findWithSigns(main)
	if err == nil && len(hits) == 0 && !q.Literal {
		hits, err = s.findWithTypos(main)
	}
	if hits = s.join(quoted, hits); len(hits) == 0 {
		s.noteExclusions(main.Query)
	}
	hits = hits[min(q.Offset, len(hits)):]
	if result.More = q.Limit > 0 && len(hits) > q.Limit; result.More {
		hits = hits[:q.Limit]
	}
	result.Hits, result.Notes = hits, s.notes
	return result, err
}

func (s *searcher) note(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

// join returns the hits of two passes, each once: those of the first come
// first, unless the order is by time.
func (s *searcher) join(first, rest []Hit) []Hit {
	type identity struct {
		session, file, text string
		line                int
	}
	identify := func(h Hit) identity { return identity{h.SessionID, h.File, h.Text, h.Line} }
	taken := make(map[identity]bool, len(first))
	for _, hit := range first {
		taken[identify(hit)] = true
	}
	hits := slices.Concat(first, slices.DeleteFunc(rest, func(h Hit) bool { return taken[identify(h)] }))
	if s.query.Sort == byRecent && len(first) > 0 {
		slices.SortStableFunc(hits, s.compare)
	}
	return hits
}

// exists reports whether anything that passes a filter matches q.
func (s *searcher) exists(q query.Query, filter index.Filter) (bool, error) {
	hits, err := s.find(pass{q, filter, 1})
	return len(hits) > 0, err
}

// find returns the first hits of a pass, over both tiers.
func (s *searcher) find(p pass) (hits []Hit, err error) {
	in := cmp.Or(s.query.In, InPrompts)
	if in == InPrompts || in == inAll {
		if hits, err = s.findPrompts(p); err != nil {
			return nil, err
		}
	}
	if in != InPrompts && s.query.Inherited != only {
		secondary, err := s.findSecondary(p, in)
		if err != nil {
			return nil, err
		}
		hits = append(hits, secondary...)
		slices.SortStableFunc(hits, s.compare)
	}
	if p.satisfied(hits) {
		hits = hits[:p.want]
	}
	for i := range hits {
		s.addSnippet(&hits[i], p.Query)
	}
	return hits, nil
}

func (s *searcher) compare(a, b Hit) int {
	when := func(h Hit) adapter.Instant {
		if h.Time == nil {
			return 0
		}
		return adapter.InstantOf(*h.Time)
	}
	newest := cmp.Compare(when(b), when(a))
	if s.query.Sort == byRecent {
		return newest
	}
	return cmp.Or(b.rank-a.rank, cmp.Compare(b.Score, a.Score), newest)
}

func (s *searcher) addSnippet(hit *Hit, q query.Query) {
	text := hit.Text
	var ranges []query.Range
	if len(q.Terms) > 0 || q.Signs != "" {
		text = s.matcher.Load(text)
		ranges = s.matcher.Ranges(q)
	}
	hit.Snippet, ranges = query.Snippet(text, ranges)
	hit.Highlights = make([][2]int, len(ranges))
	for i, r := range ranges {
		hit.Highlights[i] = r
	}
}

// admits reports whether a hit in a session passes the filters on sessions.
func (s *searcher) admits(p pass, session *index.Session) bool {
	return session != nil && p.filter.Admits(session) && (s.session == nil || s.session.ID == session.ID)
}
