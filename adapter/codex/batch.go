package codex

import (
	"cmp"
	"slices"

	"github.com/goccy/go-json"

	"github.com/codexd/codexd/adapter"
)

// add makes span the next step, cited to the line at hand.
func (c *Converter) add(span adapter.Span) *adapter.Span {
	c.state.Steps++
	span.Step, span.Line, span.Offset, span.Revision = c.state.Steps, c.line, c.offset, c.line
	span.Start = cmp.Or(span.Start, c.now)
	if turn := c.state.Turns.Open; turn != nil && span.TurnID == "" && !adapter.IsInherited(span) {
		span.TurnID = turn.TurnID
	}
	c.textSize += len(span.Text)
	c.changed = append(c.changed, &span)
	return &span
}

// change must come before any change to a span that was added earlier.
func (c *Converter) change(span *adapter.Span) *adapter.Span {
	if span.Revision <= c.flushed {
		c.superseded = append(c.superseded, detach(span))
		c.changed = append(c.changed, span)
	}
	span.Revision = c.line
	return span
}

// detach copies span, with the details that the converter changes in place.
func detach(span *adapter.Span) adapter.Span {
	s := *span
	switch {
	case s.Call != nil:
		s.Call = new(*s.Call)
	case s.Turn != nil:
		s.Turn = new(*s.Turn)
	case s.Prompt != nil:
		s.Prompt = new(*s.Prompt)
	case s.Subagent != nil:
		s.Subagent = new(*s.Subagent)
	}
	return s
}

func (c *Converter) flush() (*Batch, error) {
	for _, span := range c.superseded {
		c.summary.Tally.Retract(span)
	}
	slices.SortFunc(c.changed, func(a, b *adapter.Span) int { return a.Step - b.Step })
	for _, span := range c.changed {
		c.summary.Tally.Add(*span)
	}
	slices.SortStableFunc(c.changed, func(a, b *adapter.Span) int {
		return cmp.Or(a.Revision-b.Revision, rank(a)-rank(b))
	})
	spans := make([]adapter.Span, len(c.changed))
	for i, span := range c.changed {
		spans[i] = detach(span)
	}
	c.summary.Offset = c.state.Cursor.Offset
	saved, err := json.Marshal(&c.state)
	batch := &Batch{Restart: c.restarted, Spans: spans, Superseded: c.superseded, Summary: c.summary.clone(), State: saved}
	c.changed, c.superseded, c.textSize, c.restarted, c.flushed = nil, nil, 0, false, c.state.Cursor.Lines
	return batch, err
}

// rank orders the spans that one line changed: a part before its whole.
func rank(span *adapter.Span) int {
	switch span.Type {
	case adapter.TypeNested:
		return 0
	case adapter.TypeTurn:
		return 2
	}
	return 1
}
