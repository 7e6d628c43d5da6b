package live

import (
	"cmp"
	"fmt"

	"github.com/codexd/codexd/adapter"
)

const ruleSameFailure = "same-failing-command"

func init() {
	Register(ruleSameFailure, PerSession, func() Rule { return &sameFailureRule{Failures: 3, HighFailures: 5} })
}

// sameFailureRule finds a call that is retried although nothing has changed.
type sameFailureRule struct {
	Failures     int `toml:"failures"`
	HighFailures int `toml:"high_failures"`
}

func (r *sameFailureRule) Validate() error {
	return cmp.Or(atLeast("failures", r.Failures, 2), atLeast("high_failures", r.HighFailures, 2))
}

func (r *sameFailureRule) NewAnalyst() Analyst { return &sameFailure{rule: r} }

type sameFailure struct {
	rule    *sameFailureRule
	Failing repeats
}

func (a *sameFailure) Observe(w *Watch, span adapter.Span) {
	if adapter.IsAsk(span) {
		for i := range a.Failing {
			a.Failing[i].Earlier = a.Failing[i].Count
		}
	}
	step := w.event.step
	if step == nil {
		return
	}
	if step.Outcome == adapter.OutcomeOK {
		a.Failing.end(w, func(input uint32) bool { return input == step.Input })
	}
	if !step.failed() {
		if step.Effect.Has(adapter.EffectChange) {
			a.Failing.edited(w, step)
		}
		return
	}
	r := a.Failing.add(w, step.Input, span)
	if r.Count < a.rule.Failures {
		return
	}
	severity := Low
	if r.Count-r.Earlier >= a.rule.HighFailures { // a person may have changed things between turns, or asked for the retry
		severity = High
	}
	w.Raise(r.Episode, Finding{
		Severity: severity,
		Title:    "The same call keeps failing",
		Claim:    fmt.Sprintf("%s failed %d times with no edit between: %s", quote(step.Label), r.Count, step.Reason),
		Action:   "Retrying will not mend it. Remove the cause yourself, or tell the agent to take another way.",
		SpanIDs:  r.Spans,
	})
}
