package codec

import "github.com/codexd/codexd/adapter"

// The functions below are the stored layout of a span. A change to them is a
// new format of the store. Session, Rollout, File and RolledBack are not
// stored: they belong to the file.

// Spans encodes a run of spans, each against the one before. Those for which
// shared is true are written without their text.
func Spans(spans []adapter.Span, shared func(*adapter.Span) bool) []byte {
	return write(func(c *coder) {
		c.put(int64(len(spans)))
		before := new(adapter.Span)
		for i := range spans {
			s := &spans[i]
			if shared(s) {
				s = new(*s)
				s.Text = ""
			}
			span(c, s, before)
			before = s
		}
	})
}

// FromSpans decodes what Spans encoded, and panics at anything else.
func FromSpans(encoded []byte) (spans []adapter.Span) {
	before := new(adapter.Span)
	list(reader(encoded), &spans, func(c *coder, s *adapter.Span) {
		span(c, s, before)
		before = s
	})
	return spans
}

func span(c *coder, s, before *adapter.Span) {
	word(c, &s.Type)
	word(c, &s.TurnID)
	word(c, &s.Inherited)
	word(c, &s.Phase)
	word(c, &s.Model)
	against(c, &s.Step, before.Step)
	near(c, &s.Parent, s.Step)
	against(c, &s.Line, before.Line)
	against(c, &s.Revision, s.Line)
	against(c, &s.Offset, before.Offset)
	against(c, &s.Start, before.Start)
	near(c, &s.End, s.Start)
	text(c, &s.Text)
	optional(c, &s.Prompt, prompt)
	optional(c, &s.Response, response)
	optional(c, &s.Subagent, subagent)
	optional(c, &s.Compaction, compaction)
	optional(c, &s.Call, func(c *coder, detail *adapter.Call) { call(c, detail, s.Offset) })
	optional(c, &s.Turn, func(c *coder, detail *adapter.Turn) { turn(c, detail, s.End) })
}

func count(c *coder, n **int64) { optional(c, n, number[int64]) }

func prompt(c *coder, p *adapter.Prompt) {
	word(c, &p.Actor)
	word(c, &p.Form)
	word(c, &p.Skill)
}

func response(c *coder, r *adapter.Response) {
	number(c, &r.ContextWindow)
	optional(c, &r.Usage, tokens)
}

func tokens(c *coder, u *adapter.Usage) {
	number(c, &u.Input)
	number(c, &u.Output)
	count(c, &u.Cached)
	count(c, &u.Reasoning)
}

func subagent(c *coder, s *adapter.Subagent) {
	for _, field := range []*string{&s.ThreadID, &s.Path, &s.Nickname, &s.Role, &s.CallID, &s.State, &s.From} {
		text(c, field)
	}
}

func compaction(c *coder, detail *adapter.Compaction) {
	text(c, &detail.WindowID)
	count(c, &detail.WindowNumber)
	c.flags(&detail.Own)
}

func call(c *coder, detail *adapter.Call, offset int64) {
	word(c, &detail.Name)
	word(c, &detail.Outcome)
	c.flags(&detail.Benign, &detail.Poll, &detail.Script, &detail.Open)
	count(c, &detail.ExitCode)
	count(c, &detail.DurationMS)
	near(c, &detail.OutputOffset, offset)
	number(c, &detail.InputDigest)
	number(c, &detail.OutputDigest)
	text(c, &detail.ID)
	text(c, &detail.Input)
	text(c, &detail.Command)
	text(c, &detail.Output)
	list(c, &detail.Files, text[string])
}

func turn(c *coder, t *adapter.Turn, end adapter.Instant) {
	word(c, &t.Outcome)
	word(c, &t.ErrorKind)
	word(c, &t.RootTurnID)
	text(c, &t.Error)
	optional(c, &t.Counter, func(c *coder, s *adapter.Snapshot) {
		number(c, &s.Total)
		count(c, &s.Input)
		count(c, &s.Output)
		count(c, &s.Cached)
		count(c, &s.Reasoning)
		near(c, &s.At, end)
	})
	list(c, &t.RateLimits, func(c *coder, r *adapter.RateLimit) {
		word(c, &r.LimitID)
		number(c, &r.WindowMinutes)
		c.float(&r.UsedPercent)
		number(c, &r.ResetsAt)
		near(c, &r.At, end)
	})
}
