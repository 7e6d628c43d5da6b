package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/codexd/codexd/adapter"
)

// A Report describes one session, or several taken together.
type Report struct {
	Sessions []adapter.Session `json:"sessions"` // oldest first

	// These describe a single session, and are null for several: counters
	// cannot be added.
	Subject     adapter.Optional `json:"subject"`
	TotalTokens *int64           `json:"total_tokens"`
	TokenNote   adapter.Optional `json:"token_note"` // why the two token figures differ

	StartedAt  *time.Time `json:"started_at"`
	EndedAt    *time.Time `json:"ended_at"`
	DurationMS *int64     `json:"duration_ms"`
	WorkingMS  *int64     `json:"working_ms"` // spent inside turns
	HumanTurns int        `json:"human_turns"`
	Responses  int        `json:"responses"`
	Spend

	ToolCalls     int      `json:"tool_calls"`
	ToolErrors    int      `json:"tool_errors"`
	BenignErrors  int      `json:"benign_errors"`
	ToolErrorRate *float64 `json:"tool_error_rate"`

	Findings  []Finding  `json:"findings"`
	ToolUse   ToolUse    `json:"tool_use"`
	Adoption  Adoption   `json:"adoption"`
	Reactions []Reaction `json:"reactions"`
}

// A Builder makes a [Report] from sessions given one at a time, so that no
// more than two need be in memory.
type Builder struct {
	prices         Prices
	report         Report
	tally          adapter.Tally
	ledger         ledger
	tools          histogram
	failures       clusters
	spawns, skills uses
	first          adapter.Transcript
}

// NewBuilder returns an empty Builder that estimates cost with prices.
func NewBuilder(prices Prices) *Builder {
	return &Builder{
		prices: prices, ledger: ledger{}, tools: histogram{}, failures: clusters{}, spawns: uses{}, skills: uses{},
		report: Report{
			Sessions: []adapter.Session{}, Findings: []Finding{}, Reactions: []Reaction{},
			ToolUse: ToolUse{Slowest: []SlowCall{}, Repeated: []RepeatedCall{}},
		},
	}
}

// Add takes a session and what the live rules found in it.
func (b *Builder) Add(t adapter.Transcript, findings []Finding) {
	r, own := &b.report, t.Own()
	if len(r.Sessions) == 0 {
		b.first = t
	}
	r.Sessions = append(r.Sessions, t.Session)
	r.Findings = append(r.Findings, findings...)
	r.Reactions = append(r.Reactions, reactionsOf(own)...)

	b.tally.Merge(tallyOf(t.Session, own))
	for _, s := range own {
		if s.Response != nil && !t.Session.BoundaryUnknown {
			b.ledger.add(s.Model, s.Response.Usage)
		}
		if s.Turn != nil && s.Start != 0 && t.Session.EndedAt != nil {
			r.WorkingMS = new(*cmp.Or(r.WorkingMS, new(int64)) + int64(max(s.End-s.Start, 0)))
		}
	}

	steps := stepsOf(own)
	b.tools.add(own)
	b.failures.add(steps)
	r.ToolUse.addRepeats(steps)
	r.ToolUse.addSlow(steps)
	b.spawns.addSpawns(t)
	b.skills.addSkills(own)
}

// Report returns the report of the sessions added.
func (b *Builder) Report() Report {
	r, t := b.report, b.tally
	slices.SortStableFunc(r.Sessions, func(a, b adapter.Session) int { return began(a).Compare(began(b)) })
	r.StartedAt, r.EndedAt = t.Start.OrNil(), t.End.OrNil()
	r.DurationMS = elapsed(r.StartedAt, r.EndedAt)
	r.HumanTurns, r.Responses = t.HumanTurns, t.Responses
	r.Spend = b.ledger.spend(b.prices)
	r.ToolCalls, r.ToolErrors, r.BenignErrors, r.ToolErrorRate = t.ToolCalls, t.ToolErrors, t.BenignErrors, t.ErrorRate()

	use := &r.ToolUse
	use.Tools, use.Failures = b.tools.rows(), b.failures.rows()
	use.DuplicateRate, use.RetryRate = share(use.Duplicates, t.ToolCalls), share(use.Retries, t.ToolCalls)
	use.StuckLoops, use.FailingLoops = countRule(r.Findings, ruleStuckLoop), countRule(r.Findings, ruleFailingLoop)
	r.Adoption = Adoption{Subagents: b.spawns.rows(), Skills: b.skills.rows()}

	if len(r.Sessions) == 1 {
		r.Subject, r.TotalTokens = adapter.Optional(t.Subject), b.first.Session.TotalTokens
		r.TokenNote = adapter.Optional(explainTokens(b.first, b.first.Own()))
	}
	return r
}

// tallyOf counts some of a session's spans, leaving unknown what its row does:
// the end, where every span bears the time of the start, as in the oldest
// releases; and the usage, where it may be a parent's.
func tallyOf(s adapter.Session, spans []adapter.Span) adapter.Tally {
	tally := adapter.Count(spans)
	if s.EndedAt == nil {
		tally.End = 0
	}
	if s.BoundaryUnknown {
		tally.Usage = nil
	}
	return tally
}

// began returns when a session's own work began, or else when it was created.
func began(s adapter.Session) time.Time { return *cmp.Or(s.StartedAt, s.CreatedAt, &time.Time{}) }

func elapsed(start, end *time.Time) *int64 {
	if start == nil || end == nil {
		return nil
	}
	return new(end.Sub(*start).Milliseconds())
}

func share[N int | int64](part, whole N) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}
