package live

import (
	"cmp"
	"fmt"

	"github.com/codexd/codexd/adapter"
)

func init() {
	Register("high-tool-error-rate", PerSession, func() Rule {
		return &errorRateRule{Window: 10, MinFailures: 4, Rate: 0.5, HighRate: 0.75, ResolveRate: 0.25}
	})
}

// errorRateRule looks at the latest calls only: over a whole session, hours of
// healthy work would hide a burst of failures.
type errorRateRule struct {
	Window      int     `toml:"window"`
	MinFailures int     `toml:"min_failures"`
	Rate        float64 `toml:"rate"`
	HighRate    float64 `toml:"high_rate"`
	ResolveRate float64 `toml:"resolve_rate"`
}

func (r *errorRateRule) Validate() error {
	return cmp.Or(
		between("window", r.Window, 1, 50),
		between("min_failures", r.MinFailures, 1, r.Window),
		between("rate", r.Rate, 0.01, 1),
		between("high_rate", r.HighRate, 0.01, 1),
		between("resolve_rate", r.ResolveRate, 0.01, r.Rate),
	)
}

func (r *errorRateRule) NewAnalyst() Analyst { return &errorRate{rule: r} }

type errorRate struct {
	rule    *errorRateRule
	Recent  []*failure // nil stands for a success
	Episode string
}

type failure struct{ Span, Label, Reason string }

func (a *errorRate) Observe(w *Watch, span adapter.Span) {
	call := w.event.call
	if call == nil || !call.failed() && call.Outcome != adapter.OutcomeOK {
		return
	}
	var latest *failure
	if call.failed() {
		latest = &failure{span.ID(), quote(call.Label), call.Reason}
	}
	a.Recent = newest(append(a.Recent, latest), a.rule.Window)

	var failures []failure
	for _, f := range a.Recent {
		if f != nil {
			failures = append(failures, *f)
		}
	}
	switch rate := float64(len(failures)) / float64(len(a.Recent)); {
	case rate < a.rule.ResolveRate:
		w.Resolve(a.Episode)
		a.Episode = ""
	case latest != nil && len(failures) >= a.rule.MinFailures && rate >= a.rule.Rate:
		a.Episode = cmp.Or(a.Episode, latest.Span)
		w.Raise(a.Episode, a.finding(failures, rate))
	}
}

func (a *errorRate) finding(failures []failure, rate float64) Finding {
	f := Finding{
		Severity: Medium,
		Title:    "Tool calls keep failing",
		Claim:    fmt.Sprintf("%d of the last %d tool calls failed (%.0f%%). %s", len(failures), len(a.Recent), 100*rate, dominant(failures)),
		Action:   "Interrupt the turn and look at the error: the agent may lack a tool, a permission or a fact that you can give it.",
	}
	if rate >= a.rule.HighRate {
		f.Severity = High
	}
	for _, failed := range failures {
		f.SpanIDs = append(f.SpanIDs, failed.Span)
	}
	return f
}

// dominant names what the failures have most in common: a command or an error.
func dominant(failures []failure) string {
	commonest := func(key func(failure) string) (top failure, n int) {
		counts := map[string]int{}
		for _, f := range failures {
			if counts[key(f)]++; counts[key(f)] >= n {
				top, n = f, counts[key(f)]
			}
		}
		return top, n
	}
	byCommand, commands := commonest(func(f failure) string { return f.Label })
	byReason, reasons := commonest(func(f failure) string { return f.Reason })
	switch {
	case reasons > commands:
		return fmt.Sprintf("%d failed the same way, such as %s: %s", reasons, byReason.Label, byReason.Reason)
	case commands > 1:
		return fmt.Sprintf("%s failed %d times: %s", byCommand.Label, commands, byCommand.Reason)
	}
	return fmt.Sprintf("The latest was %s: %s", byCommand.Label, byCommand.Reason)
}
