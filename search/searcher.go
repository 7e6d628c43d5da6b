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
	ctx      context.Context
	query    Query
	matcher  query.Matcher
	screened map[string]*query.Screened // by text
	notes    []string
	inexact  bool // see [Result.Inexact]

	snapshot
}

// A snapshot is the store and the indexes as of one moment, and what has been
// worked out from them.
type snapshot struct {
	view               *index.View
	prompts, secondary *fulltext.Reader // nil if empty or not asked for
	indexed            uint64           // the last text that prompts is sure to have

	session *index.Session  // the only one asked for, if any
	changed map[string]bool // the sessions that changed the file asked for, if any
	copies  *copyResolver
	found   map[lookup][]fulltext.Match
	periods map[[2]adapter.Instant]*periodTexts
}

// begin makes a snapshot the one to search.
func (s *searcher) begin(next snapshot) (err error) {
	s.snapshot = next
	s.copies, s.found = newCopyResolver(s.view), map[lookup][]fulltext.Match{}
	s.periods = map[[2]adapter.Instant]*periodTexts{}
	if s.query.File != nil {
		s.changed = s.view.SessionsThatChanged(s.query.File)
	}
	if s.query.Session != "" {
		s.session, err = s.view.Resolve(s.query.Session)
	}
	return err
}

// A pass is one way of reading the query.
type pass struct {
	query.Query
	filter index.Filter
	in     In
	want   int // how many hits are enough; 0 for all
	// sample looks at a few of the index's matches only, whichever come first.
	sample bool
}

func (s *searcher) newPass(q query.Query, filter index.Filter, want int) pass {
	return pass{Query: q, filter: filter, in: cmp.Or(s.query.In, InPrompts), want: want}
}

// with returns the same pass for another query.
func (p pass) with(q query.Query) pass {
	p.Query = q
	return p
}

func (p pass) satisfied(hits []Hit) bool { return p.want > 0 && len(hits) >= p.want }

func (s *searcher) note(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

// A hitKey tells hits apart, whichever pass found them.
type hitKey struct {
	session, file, text string
	line                int
}

func (h Hit) key() hitKey { return hitKey{h.SessionID, h.File, h.Text, h.Line} }

func keysOf(hits []Hit) map[hitKey]bool {
	keys := make(map[hitKey]bool, len(hits))
	for _, hit := range hits {
		keys[hit.key()] = true
	}
	return keys
}

// join returns the hits of two passes, each once: those of the first come
// first, unless the order is by time.
func (s *searcher) join(first, rest []Hit) []Hit {
	if len(first) == 0 {
		return rest
	}
	taken := keysOf(first)
	hits := slices.Concat(first, slices.DeleteFunc(rest, func(h Hit) bool { return taken[h.key()] }))
	if s.query.Sort == byRecent {
		slices.SortStableFunc(hits, s.compare)
	}
	return hits
}

// exists reports whether a pass has any hit. For a common word a sample has one.
func (s *searcher) exists(p pass) (bool, error) {
	p.want = 1
	for _, p.sample = range []bool{true, false} {
		if hits, err := s.find(p); len(hits) > 0 || err != nil {
			return len(hits) > 0, err
		}
	}
	return false, nil
}

// find returns the first hits of a pass, over both tiers.
func (s *searcher) find(p pass) (hits []Hit, err error) {
	if p.in == InPrompts || p.in == InAll {
		if hits, err = s.findPrompts(p); err != nil {
			return nil, err
		}
	}
	if p.in != InPrompts && s.query.Inherited != only {
		secondary, err := s.findSecondary(p)
		if err != nil {
			return nil, err
		}
		hits = append(hits, secondary...)
		slices.SortStableFunc(hits, s.compare)
	}
	if p.satisfied(hits) {
		hits = hits[:p.want]
	}
	return hits, nil
}

func (s *searcher) compare(a, b Hit) int {
	if s.query.Sort == byRecent {
		return newestFirst(a, b)
	}
	return bestFirst(a, b)
}

func bestFirst(a, b Hit) int {
	return cmp.Or(b.rank-a.rank, cmp.Compare(b.Score, a.Score), newestFirst(a, b))
}

func newestFirst(a, b Hit) int {
	when := func(h Hit) adapter.Instant {
		if h.Time == nil {
			return 0
		}
		return adapter.InstantOf(*h.Time)
	}
	return cmp.Compare(when(b), when(a))
}

// admits reports whether a hit in a session passes the filters on sessions.
func (s *searcher) admits(filter index.Filter, session *index.Session) bool {
	return session != nil && filter.Admits(session) && (s.session == nil || s.session.ID == session.ID) &&
		(filter.File == nil || s.changed[session.ID])
}
