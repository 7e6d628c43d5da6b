package search

import (
	"encoding/binary"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/search/internal/fulltext"
)

// textOf returns the number of the text that a match of the first index stands for.
func (s *searcher) textOf(match fulltext.Match) (uint64, error) {
	id, err := s.prompts.ID(s.ctx, match)
	if err != nil {
		return 0, err
	}
	return binary.BigEndian.Uint64(id), nil
}

// textsOfSession returns the texts of the one session asked for, or nil if none was.
func (s *searcher) textsOfSession() map[uint64]bool {
	if s.session == nil {
		return nil
	}
	return s.copies.textsOf(s.session)
}

// A periodTexts knows which texts stand within some time bounds, once it has been
// asked often enough to be worth finding out.
type periodTexts struct {
	asked int
	texts map[uint64]bool
}

// mayBeWithin reports false for a text that is known to have no turn within a
// filter's time bounds. That spares decoding the turns of every match when few
// are of the period.
func (s *searcher) mayBeWithin(filter index.Filter, text uint64) bool {
	const worthwhile = 200
	if filter.Since == 0 && filter.Until == 0 {
		return true
	}
	known := cached(s.periods, [2]adapter.Instant{filter.Since, filter.Until}, func([2]adapter.Instant) *periodTexts { return new(periodTexts) })
	if known.asked++; known.asked == worthwhile {
		known.texts = map[uint64]bool{}
		for range s.view.Timeline(filter.Since, filter.Until, func(text uint64) bool {
			known.texts[text] = true
			return false
		}) {
			break // no turn is wanted, so none comes
		}
	}
	return known.texts == nil || known.texts[text]
}

// hitsOf returns the hits that a turn gives under the filters on sessions: the
// original, a copy that stands for it, or the copies that were asked for.
func (s *searcher) hitsOf(turn index.Turn, filter index.Filter) (hits []Hit) {
	session, _ := s.view.File(turn.File)
	mode, admitted := s.query.Inherited, func(session *index.Session) bool { return s.admits(filter, session) }
	switch {
	case session == nil:
		return nil
	case mode == only || !admitted(session):
	case turn.Inherited == "":
		hits = append(hits, s.copies.original(turn))
	case mode != exclude && s.session == nil && s.copies.standsIn(turn, admitted):
		hits = append(hits, s.copies.copyIn(session, turn))
	}
	if mode == only || mode != exclude && s.session != nil {
		for _, carrier := range s.copies.inheritors(turn) {
			if admitted(carrier) {
				hits = append(hits, s.copies.copyIn(carrier, turn))
			}
		}
	}
	for i := range hits {
		hits[i].Role, hits[i].Text, hits[i].Question = RolePrompt, s.copies.text(turn.Text), adapter.Optional(turn.Question)
	}
	return hits
}
