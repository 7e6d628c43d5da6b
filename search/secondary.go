package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/search/internal/fulltext"
)

// maxUnsigned is how many replies and commands may prove to lack a query's signs
// before a search with a limit stops looking for them. Each costs a chunk's
// decompression, and a common word after a dash would have them all read.
const maxUnsigned = 300

// A candidate is a reply or command that the index found.
type candidate struct {
	spanKey
	fulltext.Match
}

// findSecondary returns the first hits of a pass among replies and commands.
func (s *searcher) findSecondary(p pass) (hits []Hit, err error) {
	if s.secondary == nil {
		return nil, nil
	}
	if p.Query, err = s.withCommits(p.Query); err != nil {
		return nil, err
	}
	plan, err := s.plan(s.secondary, p.Query)
	if err != nil {
		return nil, err
	}
	matches, err := s.matches(s.secondary, plan, p.sample)
	if err != nil {
		return nil, err
	}
	runs := fulltext.Ties(matches)
	if s.query.Sort == byRecent {
		runs = slices.Values([][]fulltext.Match{matches})
	}
	misses, bounded := 0, p.IsExact() && s.query.Limit > 0
	for run := range runs {
		candidates, err := s.candidates(run, p.filter, p.in)
		if err != nil {
			return nil, err
		}
		for _, c := range candidates {
			if p.satisfied(hits) || s.ctx.Err() != nil || bounded && misses == maxUnsigned {
				return hits, nil
			}
			hit, read, ok := s.spanHit(c, p.filter)
			if ok && s.holds(plan, c.Unsure, p.Query, func() string { return hit.Text }) {
				hit.Score, hit.marks = c.Score, p.Query
				hits = append(hits, hit)
			} else if read {
				misses++
			}
		}
	}
	return hits, nil
}

// candidates returns the matches of the right role and time, newest first.
func (s *searcher) candidates(matches []fulltext.Match, filter index.Filter, in In) (found []candidate, err error) {
	for _, match := range matches {
		id, err := s.secondary.ID(s.ctx, match)
		if err != nil {
			return nil, err
		}
		if key := parseSpanKey(id); filter.Covers(key.time) && (in == InAll || (in == InReplies) == (key.role == roleReply)) {
			found = append(found, candidate{key, match})
		}
	}
	rollout := func(c candidate) string {
		if _, file := s.view.File(c.file); file != nil {
			return file.Rollout
		}
		return ""
	}
	slices.SortFunc(found, func(a, b candidate) int {
		if a.time != b.time || a.file == b.file {
			return cmp.Or(cmp.Compare(b.time, a.time), b.step-a.step)
		}
		return strings.Compare(rollout(b), rollout(a))
	})
	return found, nil
}

// spanHit returns a candidate's hit, if its session passes the filters and it still
// has a text. read says whether its span had to be read to tell.
func (s *searcher) spanHit(c candidate, filter index.Filter) (hit Hit, read, ok bool) {
	session, file := s.view.File(c.file)
	if !s.admits(filter, session) || session.Source == "guardian" && s.session == nil {
		return hit, false, false
	}
	span, _ := s.view.Span(file, c.step)
	hit = newHit(s.view, session, file, span.Line, span.Start)
	hit.Text, hit.Role = secondaryText(span)
	hit.RolledBack = session.RolledBack(file, span.Step, span.Offset)
	if span.Prompt != nil {
		hit.TypedIn = adapter.Optional(session.ID)
	}
	return hit, true, hit.Text != ""
}
