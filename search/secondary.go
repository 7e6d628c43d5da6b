package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/search/internal/fulltext"
)

// A candidate is a reply or command that the index found.
type candidate struct {
	spanKey
	score float64
}

// findSecondary returns the first hits of a pass among replies and commands.
func (s *searcher) findSecondary(p pass, in In) (hits []Hit, err error) {
	if s.secondary == nil {
		return nil, nil
	}
	plan, err := s.plan(s.secondary, p.Query)
	if err != nil {
		return nil, err
	}
	matches, err := s.secondary.Find(s.ctx, plan.groups)
	if err != nil {
		return nil, err
	}
	runs := ties(matches)
	if s.query.Sort == byRecent {
		runs = slices.Values([][]fulltext.Match{matches})
	}
	for run := range runs {
		candidates, err := s.candidates(run, p.filter, in)
		if err != nil {
			return nil, err
		}
		for _, c := range candidates {
			if p.satisfied(hits) || s.ctx.Err() != nil {
				return hits, nil
			}
			if hit, ok := s.secondaryHit(c, p, plan); ok {
				hits = append(hits, hit)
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
		if d := parseSpanKey(id); filter.Covers(d.time) && (in == inAll || (in == InReplies) == (d.role == roleReply)) {
			found = append(found, candidate{d, match.Score})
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

func (s *searcher) secondaryHit(c candidate, p pass, plan plan) (Hit, bool) {
	session, file := s.view.File(c.file)
	if !s.admits(p, session) || session.Source == "guardian" && s.session == nil {
		return Hit{}, false
	}
	span, _ := s.view.Span(file, c.step)
	text, role := secondaryText(span)
	if text == "" || !s.holds(plan, p.Query, func() string { return text }) {
		return Hit{}, false
	}
	hit := newHit(session, file, span.Line, span.Start)
	hit.Role, hit.Text, hit.Score = role, text, c.score
	hit.RolledBack = session.RolledBack(file, span.Step, span.Offset)
	if span.Prompt != nil {
		hit.TypedIn = adapter.Optional(session.ID)
	}
	return hit, true
}
