package codex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/action"
	"github.com/codexd/codexd/adapter/codex/internal/outcome"
	"github.com/codexd/codexd/adapter/codex/internal/wire"
	"github.com/codexd/codexd/adapter/internal/intent"
)

// An openScript is a code-mode call that has not ended. The calls that it makes
// have no response items and name no parent: position is the only link.
type openScript struct {
	scriptSource

	Nested  action.Nested `json:"nested"`
	Ran     int           `json:"ran,omitempty"`     // commands whose end was seen
	Patched bool          `json:"patched,omitempty"` // a record of a patch was seen
	Failed  bool          `json:"failed,omitempty"`  // a nested call was an error
	// Culprit is the first nested error that is not benign.
	Culprit *action.Failure `json:"culprit,omitempty"`
}

func (s *openScript) include(nested *adapter.Call) {
	s.Nested.Add(nested)
	switch nested.Name {
	case "exec_command", "shell_command":
		s.Ran++
	case "apply_patch":
		s.Patched = true
	}
	if nested.Outcome.IsError() {
		if s.Failed = true; !nested.Benign && s.Culprit == nil {
			s.Culprit = new(action.FailureOf(nested))
		}
	}
}

// judge corrects a script's outcome by what it ran: it completes all the same
// around a failed command.
func (s *openScript) judge(call *adapter.Call) {
	if s.Failed && !call.Outcome.IsError() {
		call.Outcome, call.Benign = adapter.OutcomeFailed, s.Culprit == nil
	}
}

// finish records what a script's nested calls explain, once it has ended.
func (s *openScript) finish(call *adapter.Call) {
	if call.Folded = s.Nested.Covers(call); s.Culprit != nil && !call.Threw() {
		call.Cause, call.Missing, call.Reason = s.Culprit.Cause, s.Culprit.Missing, s.Culprit.Line
	}
}

// readNested stores a call made by an open script. With none open, it is nobody's.
func (c *Converter) readNested(kind workKind, work *wire.Work, ended adapter.Instant) {
	s := &c.state.Calls
	s.HasCommands = s.HasCommands || kind == commandWork
	var scripts []*openCall
	for _, open := range s.Open {
		if open.Script != nil && open.Span.Call.Open {
			scripts = append(scripts, open)
		}
	}
	if len(scripts) == 0 {
		return
	}
	parent := scripts[len(scripts)-1]
	call := &adapter.Call{Examined: true, Folder: cmp.Or(c.workFolder(), parent.Span.Call.Folder), Escalated: parent.Span.Call.Escalated}
	judgeWork(call, kind, work)
	_, aim := describeWork(call, kind, work)
	printed := wire.String
	if !call.Outcome.IsError() && !aim.ReadsOutput() && !c.thorough {
		printed = wire.Clip
	}
	c.setOutput(call, aim, outputOfWork(kind, work, printed))
	span := c.add(nestedSpan(parent.Span, call, cmp.Or(ended, c.now)))
	if len(scripts) > 1 && len(s.Unplaced) < maxOpenCalls {
		s.Unplaced = append(s.Unplaced, span)
	} else {
		parent.Script.include(call)
	}
}

func nestedSpan(script *adapter.Span, call *adapter.Call, ended adapter.Instant) adapter.Span {
	span := adapter.Span{Type: adapter.TypeNested, Start: ended, End: ended, Call: call}
	if call.DurationMS != nil {
		span.Start = min(ended, max(script.Start, ended-adapter.Instant(*call.DurationMS)))
	}
	setParent(&span, script)
	return span
}

// concludeScript gives a script whose output has come the calls made since the
// last such output, judges it by them, and stores the output.
func (c *Converter) concludeScript(open *openCall, body string, parts []wire.Part) {
	s, call, script := &c.state.Calls, open.Span.Call, open.Script
	for _, span := range s.Unplaced {
		if span.Parent != open.Span.Step {
			setParent(c.change(span), open.Span)
		}
		script.include(span.Call)
	}
	s.Unplaced = nil
	printed, body := scriptOutput(body, parts, script.Headers)
	if !s.HasCommands {
		c.readPrinted(open, printed)
	}
	completed := call.Outcome == adapter.OutcomeOK
	threwResult := call.Outcome == adapter.OutcomeFailed && len(printed) > 0 && printed[len(printed)-1].Thrown
	if completed && !s.HasCommands && script.Ran < script.Runs {
		call.Outcome = adapter.OutcomeUnknown // it ran a command whose exit left no trace
	}
	if call.Outcome != adapter.OutcomeRunning {
		call.Benign = threwResult && script.Failed && script.Culprit == nil
		script.judge(call)
	}
	// What no nested call records is booked on the script.
	var rest intent.Intent
	if !s.HasCommands && !script.Named && script.leavesTraces() {
		rest = joinedIntent(script.Commands)
	}
	if script.Patched {
		rest.Patch = nil
	}
	c.setOutput(call, rest, body)
	if (completed || threwResult && script.PatchesFirst) && !script.Patched && !s.HasPatches && len(script.Patch) > 0 {
		facts := *cmp.Or(call.Facts, &adapter.Facts{})
		facts.Edits = slices.Concat(script.Patch, facts.Edits)
		call.Facts = &facts
	}
}

// scriptOutput returns the commands' results that a script printed, and its
// output with each of them reduced to what the command wrote.
func scriptOutput(body string, parts []wire.Part, headers outcome.Headers) (printed []outcome.Printed, reduced string) {
	if len(parts) == 1 && strings.HasPrefix(parts[0].Text, "Script ") { // the status and the rest in one string
		results, text := outcome.ReadPrinted(body, headers)
		for i := range results {
			results[i].WholePart = false
		}
		return results, text
	}
	plain := slices.Clone(parts)
	for i, part := range parts {
		var results []outcome.Printed
		if results, plain[i].Text = outcome.ReadPrinted(part.Text, headers); len(results) > 0 && headers == outcome.OneHeader {
			headers = outcome.NoHeaders
		}
		printed = append(printed, results...)
	}
	if len(printed) == 0 {
		return nil, body
	}
	return printed, outcome.Read("exec", joinOutput(plain), 0).Body
}

// readPrinted takes nested commands from the results that a script printed. They
// can be named only if there is one result for each command that it spells out.
func (c *Converter) readPrinted(open *openCall, results []outcome.Printed) {
	script := open.Script
	named := len(results) > 0 && len(results) == len(script.Commands) && len(results) == script.Runs && script.Ran == 0
	script.Named = script.Named || named
	for i, result := range results {
		call, aim := &adapter.Call{Examined: true, Folder: open.Span.Call.Folder}, intent.Intent{}
		if named {
			call, aim = new(script.Commands[i].Call), script.Commands[i].Intent
		} else if result.Outcome.IsError() {
			aim.Miss = joinedIntent(script.Commands).Miss
		}
		if script.Patched {
			aim.Patch = nil // a patch through the shell has a record of its own
		}
		call.Name, call.Outcome, call.ExitCode, call.DurationMS = result.Tool, result.Outcome, result.ExitCode, result.DurationMS
		c.setOutput(call, aim, result.Body)
		if span := nestedSpan(open.Span, call, c.now); result.WholePart {
			c.add(span)
		} else {
			c.addExtra(span)
		}
		script.include(call)
	}
}
