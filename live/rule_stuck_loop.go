package live

import (
	"fmt"

	"github.com/codexd/codexd/adapter"
)

const ruleStuckLoop = "stuck-loop"

func init() {
	Register(ruleStuckLoop, PerSession, func() Rule { return &stuckLoopRule{Repeats: 4} })
}

// stuckLoopRule finds an agent that asks the same thing again and again, and
// gets the same answer.
type stuckLoopRule struct {
	Repeats int `toml:"repeats"`
}

func (r *stuckLoopRule) Validate() error { return atLeast("repeats", r.Repeats, 2) }

func (r *stuckLoopRule) NewAnalyst() Analyst { return &stuckLoop{rule: r} }

type stuckLoop struct {
	rule   *stuckLoopRule
	Run    repeat
	Output uint32
}

func (a *stuckLoop) Observe(w *Watch, span adapter.Span) {
	call := w.event.call
	if call == nil || call.Effect.Has(adapter.EffectWait) {
		return
	}
	counts := call.Outcome == adapter.OutcomeOK && call.Output != 0
	if !counts || call.Input != a.Run.Input || call.Output != a.Output {
		w.Resolve(a.Run.Episode)
		a.Run, a.Output = repeat{Input: call.Input}, call.Output
	}
	if !counts {
		return
	}
	if a.Run.add(span); a.Run.Count >= a.rule.Repeats {
		severity := Low // most agents move on by themselves within seconds
		if a.Run.Count >= 3*a.rule.Repeats {
			severity = Medium
		}
		w.Raise(a.Run.Episode, Finding{
			Severity: severity,
			Title:    "The agent is going in circles",
			Claim:    fmt.Sprintf("%s gave the same output %d times running.", quote(call.Label), a.Run.Count),
			Action:   "Interrupt the turn, and ask what it is looking for or waiting on.",
			SpanIDs:  a.Run.Spans,
		})
	}
}
