package live

import (
	"fmt"

	"github.com/codexd/codexd/adapter"
)

const ruleRecheck = "verification-without-change"

func init() {
	Register(ruleRecheck, PerSession, func() Rule { return &recheckRule{Runs: 3} })
}

// recheckRule finds a check that is run again on the same code.
type recheckRule struct {
	Runs int `toml:"runs"`
}

func (r *recheckRule) Validate() error { return atLeast("runs", r.Runs, 2) }

func (r *recheckRule) NewAnalyst() Analyst { return &recheck{rule: r} }

type recheck struct {
	rule   *recheckRule
	Checks repeats
}

func (a *recheck) Observe(w *Watch, span adapter.Span) {
	step := w.event.step
	if step == nil || step.Outcome == adapter.OutcomeAborted {
		return
	}
	if step.Effect.Has(adapter.EffectChange) {
		a.Checks.edited(w, step)
	}
	if !step.Effect.Has(adapter.EffectCheck) {
		return
	}
	if r := a.Checks.add(w, step.Input, span); r.Count >= a.rule.Runs {
		w.Raise(r.Episode, Finding{
			Severity: Low,
			Title:    "The same check runs on unchanged code",
			Claim:    fmt.Sprintf("%s ran %d times with no edit between.", quote(step.Label), r.Count),
			Action:   "Unless the check is flaky, its result will not change. Ask the agent to act on the result that it has.",
			SpanIDs:  r.Spans,
		})
	}
}
