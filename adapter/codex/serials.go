package codex

import "github.com/codexd/codexd/adapter"

// Alerts and OTLP receivers hold span ids, so a span keeps the id that version
// 1 of the converter gave it. That version numbered its spans 1, 2, 3 and made
// each id from the number. The count goes on here exactly as it did there:
//
//   - add is for a span that version 1 made at the same point in the file.
//   - skipID is for a span that version 1 made and this version does not.
//   - addExtra is for a span that version 1 did not make. Its id comes from the
//     line, so it moves no other id.

// maxExtrasPerLine is more spans than the longest line can give.
const maxExtrasPerLine = 1 << 24

type serialState struct {
	Count int `json:"count"` // the spans that version 1 had made by now
	// Extras counts the extra spans of line ExtrasLine.
	Extras     int `json:"extras,omitempty"`
	ExtrasLine int `json:"extras_line,omitempty"`
}

func (c *Converter) add(span adapter.Span) *adapter.Span {
	c.state.Serials.Count++
	return c.appendSpan(span, int64(c.state.Serials.Count))
}

func (c *Converter) skipID() { c.state.Serials.Count++ }

func (c *Converter) addExtra(span adapter.Span) {
	s := &c.state.Serials
	if s.ExtrasLine != c.line {
		s.ExtrasLine, s.Extras = c.line, 0
	}
	s.Extras++
	c.appendSpan(span, -(int64(c.line)*maxExtrasPerLine + int64(s.Extras)))
}

// addAs is add if version 1 made the span, and otherwise addExtra.
func (c *Converter) addAs(inVersion1 bool, span adapter.Span) {
	if inVersion1 {
		c.add(span)
	} else {
		c.addExtra(span)
	}
}

// setParent makes span a call made by script.
func setParent(span, script *adapter.Span) {
	span.Parent, span.ParentSerial = script.Step, script.Serial
}
