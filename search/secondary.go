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
	misses, bounded := 0, p.IsExact() && s.query.Limit > 0
	for run := range runs {
		candidates, err := s.candidates(run, p.filter, in)
		if err != nil {
			return nil, err
		}
		for _, c := range candidates {
			if p.satisfied(hits) || s.ctx.Err() != nil || bounded && misses == maxUnsigned {
				return hits, nil
			}
			session, file := s.view.File(c.file)
			if !s.admits(p, session) || session.Source == "guardian" && s.session == nil {
				continue
			}
			if hit, ok := s.secondaryHit(session, file, c, p, plan); ok {
				hits = append(hits, hit)
			} else {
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

func (s *searcher) secondaryHit(session *index.Session, file *index.File, c candidate, p pass, plan plan) (Hit, bool) {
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
