// Package waiting tells whether a call waits for a person. It is the one
// definition behind the needs_you state and the waiting-for-you alert.
package waiting

import (
	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/action"
	"github.com/codexd/codexd/live/internal/text"
)

// Kind says what a person is asked for.
type Kind string

// The kinds. Codex records no request for approval, so the last two are guesses.
const (
	Question Kind = "question"
	Command  Kind = "command" // to let a command run outside the sandbox
	Patch    Kind = "patch"   // to let a patch apply
)

// textLength is how many characters of a question or justification are kept.
const textLength = 300

// A Wait is a stretch of time in which a person is asked for something.
type Wait struct {
	Kind Kind `json:"kind"`
	// Text is the question or the justification. It is never the command, which
	// may hold a password.
	Text  string          `json:"text,omitempty"`
	Since adapter.Instant `json:"since"`
	Until adapter.Instant `json:"until,omitempty"` // zero while it lasts
	// Left counts, for a script, the nested calls that may be what it waits at.
	Left int `json:"left,omitempty"`
}

// ForQuestion returns the wait for the answer to a question.
func ForQuestion(question string, since adapter.Instant) *Wait {
	return &Wait{Kind: Question, Text: text.Clip(question, textLength), Since: since}
}

// Of returns what a tool call waits or waited for, or nil. A wait lasts from
// the call's start to its first output.
func Of(span *adapter.Span, turn *adapter.Turn) *Wait {
	w := ofInput(*span.Call, turn)
	if w == nil {
		return nil
	}
	w.Since, w.Until = span.Start, span.Call.AnsweredAt
	if w.Until == 0 && (span.Call.OutputOffset != 0 || span.End > span.Start) {
		w.Until = max(span.Start, span.End)
	}
	return w
}

func ofInput(c adapter.Call, turn *adapter.Turn) *Wait {
	if question, async := action.Question(&c); question != "" && !async {
		return ForQuestion(question, 0)
	}
	if turn.ApprovalPolicy == "never" || turn.Reviewer != "" && turn.Reviewer != "user" {
		return nil
	}
	commands := len(action.Commands(&c))
	if justification, asked := action.Escalation(&c); asked {
		return &Wait{Kind: Command, Text: text.Clip(justification, textLength), Left: max(commands, 1)}
	}
	c.Outcome = adapter.OutcomeRunning // a patch that was declined in the end was still asked about
	patches := len(c.Files) > 0 || c.Script && commands == 0 && action.EffectOf(&c).Has(adapter.EffectEdit)
	// A script that also runs commands is more likely busy with them, unless every patch needs approval.
	if patches && (!c.Script || commands == 0 || turn.Sandbox == "read-only") {
		return &Wait{Kind: Patch, Left: 1}
	}
	return nil
}

// Pass notes a call that the waiting script has made. The wait ends once the
// script is past all that could have needed approval.
func (w *Wait) Pass(nested *adapter.Span) {
	if isPatch := len(nested.Call.Files) > 0; w.Kind == Question || isPatch != (w.Kind == Patch) {
		return
	}
	if at := max(nested.Start, nested.End); w.Left == 1 && (w.Until == 0 || at < w.Until) {
		w.Until = at
	}
	w.Left--
}
