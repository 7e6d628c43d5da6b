package index

import (
	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index/internal/codec"
)

// A line of a chunk is a JSON array of spans, each written against the one
// before it: positions and times as differences, and a repeated turn id or model
// as a ditto. That makes the store a fifth smaller.

const ditto = "^"

// sharedFrom is the length from which a person's text is left out of its span,
// and read from texts. Shorter ones are cheap to have twice, which helps salvage.
const sharedFrom = 1 << 10

// packSpans encodes spans, and leaves them as they were.
func packSpans(spans []adapter.Span) []byte {
	packed, calls := make([]adapter.Span, len(spans)), make([]adapter.Call, 0, len(spans))
	var before adapter.Span
	for i, span := range spans {
		p := &packed[i]
		*p = span
		p.Line, p.Offset, p.Step, p.Start = span.Line-before.Line, span.Offset-before.Offset, span.Step-before.Step, span.Start-before.Start
		p.Revision, p.End = span.Revision-span.Line, since(span.End, span.Start)
		p.TurnID, p.Model = abridge(span.TurnID, &before.TurnID), abridge(span.Model, &before.Model)
		if adapter.IsHuman(span) && len(span.Text) >= sharedFrom && !isBlank(span.Text) {
			p.Text = ""
		}
		if span.Call != nil {
			calls = append(calls, *span.Call)
			p.Call = &calls[len(calls)-1]
			p.Call.OutputOffset, p.Call.Command = since(p.Call.OutputOffset, span.Offset), abridge(p.Call.Command, new(p.Call.Input))
		}
		before.Line, before.Offset, before.Step, before.Start = span.Line, span.Offset, span.Step, span.Start
	}
	line, err := codec.JSON(packed)
	must(err)
	return line
}

// unpackSpans decodes a line, but for the texts that [tx.withTexts] adds.
func unpackSpans(line []byte) (spans []adapter.Span) {
	sound(codec.FromJSON(line, &spans))
	var before adapter.Span
	for i := range spans {
		s := &spans[i]
		s.Line, s.Offset, s.Step, s.Start = s.Line+before.Line, s.Offset+before.Offset, s.Step+before.Step, s.Start+before.Start
		s.Revision, s.End = s.Revision+s.Line, after(s.End, s.Start)
		s.TurnID, s.Model = spell(s.TurnID, &before.TurnID), spell(s.Model, &before.Model)
		if s.Call != nil {
			s.Call.OutputOffset, s.Call.Command = after(s.Call.OutputOffset, s.Offset), spell(s.Call.Command, new(s.Call.Input))
		}
		before.Line, before.Offset, before.Step, before.Start = s.Line, s.Offset, s.Step, s.Start
	}
	return spans
}

// withTexts fills in the long texts of a file's spans.
func (t tx) withTexts(file uint64, spans []adapter.Span) []adapter.Span {
	for i, span := range spans {
		if adapter.IsHuman(span) && span.Text == "" {
			spans[i].Text = t.text(number(t.get(turnsBucket, numbers(file, uint64(span.Step))), 0))
		}
	}
	return spans
}

// since and after write a value against a base, keeping 0 for unknown.
func since[T ~int64](value, base T) T {
	switch {
	case value == 0:
		return 0
	case value >= base:
		return value - base + 1
	}
	return value - base
}

func after[T ~int64](difference, base T) T {
	switch {
	case difference == 0:
		return 0
	case difference > 0:
		return base + difference - 1
	}
	return base + difference
}

// abridge and spell write a text against the last one that was not empty. A
// text that begins like a ditto gets one more.
func abridge(text string, last *string) string {
	switch {
	case text == "":
		return ""
	case text == *last:
		return ditto
	}
	if *last = text; text[:1] == ditto {
		return ditto + text
	}
	return text
}

func spell(text string, last *string) string {
	switch {
	case text == "":
		return ""
	case text == ditto:
	case text[:1] == ditto:
		*last = text[1:]
	default:
		*last = text
	}
	return *last
}
