package codec

import "github.com/codexd/codexd/adapter"

// This file reads the spans and usage that store format 1 wrote. Those bytes are on
// people's disks and are never rewritten, so nothing here may change.

func spanFormat1(c *coder, s, before *adapter.Span) {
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
	optional(c, &s.Prompt, promptFormat1)
	optional(c, &s.Response, responseFormat1)
	optional(c, &s.Subagent, subagentFormat1)
	optional(c, &s.Compaction, compactionFormat1)
	optional(c, &s.Call, func(c *coder, detail *adapter.Call) { callFormat1(c, detail, s.Offset) })
	optional(c, &s.Turn, func(c *coder, detail *adapter.Turn) { turnFormat1(c, detail, s.End) })
}

func promptFormat1(c *coder, p *adapter.Prompt) {
	word(c, &p.Actor)
	word(c, &p.Form)
	word(c, &p.Skill)
}

func responseFormat1(c *coder, r *adapter.Response) {
	number(c, &r.ContextWindow)
	optional(c, &r.Usage, tokensFormat1)
}

func tokensFormat1(c *coder, u *adapter.Usage) {
	number(c, &u.Input)
	number(c, &u.Output)
	count(c, &u.Cached)
	count(c, &u.Reasoning)
}

func subagentFormat1(c *coder, s *adapter.Subagent) {
	for _, field := range []*string{&s.ThreadID, &s.Path, &s.Nickname, &s.Role, &s.CallID, &s.State, &s.From} {
		text(c, field)
	}
}

func compactionFormat1(c *coder, detail *adapter.Compaction) {
	text(c, &detail.WindowID)
	count(c, &detail.WindowNumber)
	c.flags(&detail.Own)
}

func callFormat1(c *coder, detail *adapter.Call, offset int64) {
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

func turnFormat1(c *coder, t *adapter.Turn, end adapter.Instant) {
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

func usageRowFormat1(c *coder, u *Usage) {
	text(c, &u.Model)
	text(c, &u.Tool)
	for _, n := range [...]*int{&u.HumanTurns, &u.Responses, &u.ToolCalls, &u.ToolErrors, &u.BenignErrors} {
		number(c, n)
	}
	optional(c, &u.Tokens, tokensFormat1)
}
