package live

import (
	"cmp"
	"fmt"

	"github.com/codexd/codexd/adapter"
)

func init() {
	Register("turn-failed", PerSession, func() Rule { return &turnFailedRule{} })
}

// turnFailedRule finds turns that an API or limit error cut short. Failures in
// a row are one episode, which the next turn to succeed ends.
type turnFailedRule struct{}

func (*turnFailedRule) NewAnalyst() Analyst { return &turnFailed{} }

type turnFailed struct{ Failed repeat }

func (a *turnFailed) Observe(w *Watch, span adapter.Span) {
	switch turn := span.Turn; {
	case turn == nil:
	case turn.Outcome == adapter.OutcomeOK:
		w.Resolve(a.Failed.Episode)
		a.Failed = repeat{}
	case turn.Outcome == adapter.OutcomeFailed:
		a.Failed.add(span)
		claim := "The turn ended with an error"
		if a.Failed.Count > 1 {
			claim = fmt.Sprintf("%d turns in a row ended with an error", a.Failed.Count)
		}
		if turn.ErrorKind != "" && turn.ErrorKind != "other" {
			claim += " (" + turn.ErrorKind + ")"
		}
		w.Raise(a.Failed.Episode, Finding{
			Severity: Medium,
			Title:    "The turn failed",
			Claim:    claim + ": " + cmp.Or(clip(turn.Error, 300), "no reason recorded"),
			Action:   remedy(turn.ErrorKind),
			SpanIDs:  a.Failed.Spans,
		})
	}
}

func remedy(errorKind string) string {
	switch errorKind {
	case "usage_limit_exceeded", "rate_limit_exceeded":
		return "Wait for the limit to reset or switch model, then send the prompt again."
	case "context_window_exceeded":
		return "Run /compact or start a new session, then send the prompt again."
	case "unauthorized":
		return "Run `codex login`, then send the prompt again."
	}
	return "The agent has stopped. Send the prompt again, or tell it to continue."
}
