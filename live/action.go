package live

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/live/internal/shell"
)

// An action is a finished call, reduced to what the built-in rules compare.
type action struct {
	Input   uint32          `json:"in"`
	Output  uint32          `json:"out"` // zero if unknown
	Outcome adapter.Outcome `json:"outcome"`
	Label   string          `json:"label"`            // the command, or the tool and its input
	Reason  string          `json:"reason,omitempty"` // why it failed
	Effect  shell.Effect    `json:"effect,omitempty"`
}

// actionOf returns nil for a call that the rules disregard.
func actionOf(c *adapter.Call) *action {
	if c.Poll || c.Benign {
		return nil
	}
	a := &action{
		Input:   cmp.Or(c.InputDigest, digest(c.Command, c.Input)),
		Output:  c.OutputDigest,
		Outcome: c.Outcome,
		Label:   c.Command,
		Effect:  shell.Classify(c.Command),
	}
	if c.Command == "" {
		a.Input = digest(c.Name, a.Input)
		a.Label = c.Name + " " + cmp.Or(strings.Join(c.Files, " "), c.Input)
	}
	if len(c.Files) > 0 {
		a.Effect &^= shell.Edits | shell.Changes
		if !c.Outcome.IsError() {
			a.Effect |= shell.Edits | shell.Changes
		}
	}
	if c.Outcome == adapter.OutcomeDeclined {
		a.Effect = 0 // it never ran
	}
	if c.Outcome.IsError() {
		a.Reason = reasonOf(c)
	}
	return a
}

func (a *action) failed() bool { return a.Outcome.IsError() }

// reasonOf says in a few words why a call failed.
func reasonOf(c *adapter.Call) string {
	reason := clip(c.ErrorLine(), 160)
	switch {
	case c.Outcome == adapter.OutcomeDeclined:
		return "declined"
	case c.ExitCode == nil:
		return cmp.Or(reason, "no reason recorded")
	case reason == "":
		return fmt.Sprintf("exit %d", *c.ExitCode)
	}
	return fmt.Sprintf("exit %d, %s", *c.ExitCode, reason)
}

func digest(parts ...any) uint32 { return crc32.ChecksumIEEE(fmt.Appendln(nil, parts...)) }

// A script sums up the calls that a code-mode script has made so far.
type script struct {
	Calls    int `json:"calls,omitempty"`
	Commands int `json:"commands,omitempty"`
	// Sum has the digests of all the calls that the rules regard, and the label
	// of the first to fail, or else of the first.
	Sum *action `json:"sum,omitempty"`
}

func (s *script) add(c *adapter.Call, a *action) {
	s.Calls++
	if c.Command != "" {
		s.Commands++
	}
	switch {
	case a == nil:
	case s.Sum == nil:
		s.Sum = new(*a)
	default:
		sum := *s.Sum
		if a.failed() && !sum.failed() {
			*s.Sum = *a
		}
		s.Sum.Input, s.Sum.Output, s.Sum.Effect = digest(sum.Input, a.Input), 0, sum.Effect|a.Effect
		if sum.Output != 0 && a.Output != 0 {
			s.Sum.Output = digest(sum.Output, a.Output)
		}
	}
}

// finish returns the call and the step of a finished script. Its nested calls
// have been its steps, so it is one itself only where they leave something out:
// it threw, or its file keeps no record of the commands that it ran.
func (s *script) finish(c *adapter.Call) (call, step *action) {
	own := actionOf(c)
	if own == nil {
		return nil, nil
	}
	var unrecorded string
	if s.Commands == 0 {
		unrecorded = strings.Join(shell.InScript(c.Input), "; ")
	}
	threw := own.failed() && (s.Sum == nil || !s.Sum.failed())
	if s.Calls > 0 && unrecorded == "" && !threw {
		if s.Sum != nil {
			s.Sum.Outcome = c.Outcome
		}
		return s.Sum, nil
	}
	if unrecorded != "" {
		own.Label, own.Effect = unrecorded, shell.Classify(unrecorded)
	}
	if s.Calls == 0 && !own.failed() && strings.Contains(c.Input, "tools.apply_patch(") {
		own.Effect |= shell.Edits | shell.Changes
	}
	step = new(*own)
	if unrecorded != "" && !step.failed() {
		step.Outcome = adapter.OutcomeUnknown // the script's success is not theirs
	}
	return own, step
}
