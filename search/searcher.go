package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/search/internal/fulltext"
	"github.com/codexd/codexd/search/internal/query"
)

// A searcher answers one query.
type searcher struct {
	ctx            context.Context
	query          Query
	view           *index.View
	prompts, deeds *fulltext.Reader // nil if empty or not asked for
	indexed        uint64           // the last text that prompts is sure to have
	session        *index.Session   // the only one asked for, if any
	matcher        query.Matcher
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
	if question := q.Question; question != nil {
		if quoted, err = s.find(pass{query.Phrase(q.Text), main.filter, main.want}); err != nil {
			return result, err
		}
		text = question.Topic
		main.filter.Since = max(main.filter.Since, question.Since)
		if question.Until != 0 {
			main.filter.Until = min(cmp.Or(main.filter.Until, question.Until), question.Until)
		}
		result.Notes = append(result.Notes, question.describe(len(quoted) > 0))
	}
	if main.Query, err = query.Parse(text, q.Typing); err != nil {
		return result, err
	}
	hits, err := s.find(main)
	if err == nil && len(hits) == 0 && !q.Literal {
		var changes []string
		if changes, err = s.forgive(main.Query); len(changes) > 0 {
			if hits, err = s.find(main); len(hits) > 0 {
				result.Notes = append(result.Notes, "no exact match; forgiving typos: "+strings.Join(changes, ", "))
			}
		}
	}
	hits = slices.Concat(quoted, slices.DeleteFunc(hits, func(h Hit) bool { return slices.ContainsFunc(quoted, h.isSame) }))
	hits = hits[min(q.Offset, len(hits)):]
	if result.More = q.Limit > 0 && len(hits) > q.Limit; result.More {
		hits = hits[:q.Limit]
	}
	result.Hits = hits
	return result, err
}

func (h Hit) isSame(other Hit) bool {
	return h.Line == other.Line && h.File == other.File && h.SessionID == other.SessionID && h.Text == other.Text
}

func (q *Question) describe(quoted bool) string {
	note := "read as a question: your newest turns"
	if q.Topic != "" {
		note = fmt.Sprintf("read as a question: turns with %q", q.Topic)
	}
	if q.Period != "" {
		note += ", " + q.Period
	}
	if quoted {
		note += ", after those with these very words"
	}
	return note + " (--literal searches for the words)"
}

// find returns the first hits of a pass, over both tiers.
func (s *searcher) find(p pass) (hits []Hit, err error) {
	in := cmp.Or(s.query.In, InPrompts)
	if in == InPrompts || in == InAll {
		if hits, err = s.findPrompts(p); err != nil {
			return nil, err
		}
	}
	if in != InPrompts && s.query.Inherited != Only {
		deeds, err := s.findDeeds(p, in)
		if err != nil {
			return nil, err
		}
		hits = append(hits, deeds...)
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
	if s.query.Sort == ByRecent {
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
