package report

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/redact"
	"github.com/codexd/codexd/index"
)

// A typedTurn is a person's own turn, and the file that it stands in.
type typedTurn struct {
	index.Turn
	file *index.File
}

func (t typedTurn) position() *index.Position {
	return &index.Position{Rollout: t.file.Rollout, Step: t.Step}
}

// typedTurns returns what a person typed in a session, oldest first.
func typedTurns(view *index.View, s *index.Session) (turns []typedTurn) {
	for _, file := range s.Stored() {
		for _, turn := range view.TurnsOf(file) {
			if turn.Inherited == "" {
				turns = append(turns, typedTurn{turn, file})
			}
		}
	}
	slices.SortStableFunc(turns, func(a, b typedTurn) int { return cmp.Compare(a.Time, b.Time) })
	return turns
}

// spansBefore yields a session's own spans from before a position, last first.
// With no position it starts at the session's end.
func spansBefore(view *index.View, s *index.Session, before *index.Position) iter.Seq[adapter.Span] {
	return func(yield func(adapter.Span) bool) {
		// What is looked for is usually among the first few.
		wanted := index.Range{OwnFiles: true, Before: before, FromEnd: true, Limit: 8}
		for ; ; wanted.Limit = min(4*wanted.Limit, 2048) {
			page, err := view.Page(s, wanted)
			for _, span := range slices.Backward(page.Transcript.Own()) {
				if !yield(span) {
					return
				}
			}
			if wanted.Before = &page.First; err != nil || !page.Earlier { // only a foreign position is an error
				return
			}
		}
	}
}

// An Ending says how a stretch of a session ended.
type Ending struct {
	LastReply adapter.Optional `json:"last_reply"`
	// Outcome is that of its last turn, and null if the file does not say.
	Outcome adapter.Optional `json:"outcome"`
	Error   string           `json:"error,omitempty"` // why that turn failed
}

// endingOf returns how a session stood at the end of a period. Turns is its outline.
func endingOf(view *index.View, s *index.Session, turns []index.TurnOutline, period index.Filter) (ending Ending) {
	var next *index.Position
	for _, turn := range slices.Backward(turns) {
		if period.Until != 0 && turn.Start >= period.Until {
			next = &turn.At
		} else if turn.Number > 0 {
			if turn.Outcome != adapter.OutcomeUnknown {
				ending.Outcome = adapter.Optional(turn.Outcome)
			}
			if _, file := view.Rollout(turn.At.Rollout); turn.Outcome.IsError() && file != nil {
				if span, _ := view.Span(file, turn.At.Step); span.Turn != nil {
					ending.Error = cmp.Or(span.Turn.Error, span.Turn.ErrorKind)
				}
			}
			break
		}
	}
	for span := range spansBefore(view, s, next) {
		if span.Type != adapter.TypeReply {
			continue
		}
		if period.Covers(span.Start) {
			ending.LastReply = adapter.Optional(span.Text)
		}
		if ending.LastReply != "" || span.Start < period.Since {
			break
		}
	}
	return ending
}

// RedactStart masks the start of a longer text, such as a subject. If that was
// cut, it loses its last word, which may be too little of a secret to be recognised.
func RedactStart(text string) string {
	if kept, cut := strings.CutSuffix(text, "…"); cut {
		text = strings.TrimRightFunc(kept, func(r rune) bool { return r <= unicode.MaxASCII && !unicode.IsSpace(r) }) + "…"
	}
	return redact.Text(text)
}
