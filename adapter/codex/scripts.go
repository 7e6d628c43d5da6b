package codex

import (
	"cmp"
	"slices"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/codex/internal/excerpt"
	"github.com/codexd/codexd/adapter/codex/internal/outcome"
	"github.com/codexd/codexd/adapter/codex/internal/wire"
)

const maxScriptCommands = 16

// A script is an open code-mode call. The calls that it makes have no response
// items and name no parent: position is the only link.
type script struct {
	Runs     int      `json:"runs,omitempty"`     // places in its source that start a command
	Commands []string `json:"commands,omitempty"` // those spelled out, where no item will name them
	Ran      int      `json:"ran,omitempty"`      // commands whose end was seen
	Failed   bool     `json:"failed,omitempty"`   // a nested call was an error
	Serious  bool     `json:"serious,omitempty"`  // and not a benign one
}

func newScript(call *adapter.Call, source string, recorded bool) *script {
	read := outcome.ReadScript(source)
	call.Script, call.Poll = true, read.Poll
	s := &script{Runs: read.Runs}
	if !recorded && read.Runs <= maxScriptCommands {
		for _, command := range outcome.Commands(source) {
			s.Commands = append(s.Commands, excerpt.Ends(command, commandLimit))
		}
	}
	return s
}

func (s *script) include(nested *adapter.Call) {
	if nested.Name == "exec_command" {
		s.Ran++
	}
	if nested.Outcome.IsError() {
		s.Failed, s.Serious = true, s.Serious || !nested.Benign
	}
}

// judge corrects a script's outcome by what it ran: it completes all the same
// around a failed command.
func (s *script) judge(call *adapter.Call) {
	if s.Failed && !call.Outcome.IsError() {
		call.Outcome, call.Benign = adapter.OutcomeFailed, !s.Serious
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
	call, printed := new(adapter.Call), wire.String
	if judgeWork(call, kind, work); !call.Outcome.IsError() && !c.thorough {
		printed = wire.Clip
	}
	_, output := describeWork(call, kind, work, printed)
	c.setOutput(call, output)
	parent := scripts[len(scripts)-1]
	span := c.addNested(parent, call, cmp.Or(ended, c.now))
	if len(scripts) > 1 && len(s.Unplaced) < maxOpenCalls {
		s.Unplaced = append(s.Unplaced, span)
	} else {
		parent.Script.include(call)
	}
}

func (c *Converter) addNested(parent *openCall, call *adapter.Call, ended adapter.Instant) *adapter.Span {
	started := ended
	if call.DurationMS != nil {
		started = min(ended, max(parent.Span.Start, ended-adapter.Instant(*call.DurationMS)))
	}
	return c.add(adapter.Span{Type: adapter.TypeNested, Parent: parent.Span.Step, Start: started, End: ended, Call: call})
}

// concludeScript gives a script whose output has come the calls made since the
// last such output, and judges it by them.
func (c *Converter) concludeScript(open *openCall, printed []outcome.Result) {
	s, call := &c.state.Calls, open.Span.Call
	for _, span := range s.Unplaced {
		if span.Parent != open.Span.Step {
			c.change(span).Parent = open.Span.Step
		}
		open.Script.include(span.Call)
	}
	s.Unplaced = nil
	if !s.HasCommands {
		c.readPrinted(open, printed)
	}
	if call.Outcome == adapter.OutcomeRunning {
		return
	}
	if call.Outcome == adapter.OutcomeOK && !s.HasCommands && open.Script.Ran < open.Script.Runs {
		call.Outcome = adapter.OutcomeUnknown // it ran a command whose exit left no trace
	}
	open.Script.judge(call)
}

// scriptOutput returns the commands' results that a script printed whole, and
// its output with each of them reduced to what the command wrote.
func scriptOutput(body string, parts []wire.Part) (printed []outcome.Result, reduced string) {
	plain := slices.Clone(parts)
	for i, part := range parts {
		if result, ok := outcome.Printed(part.Text); ok {
			printed, plain[i].Text = append(printed, result), result.Body
		}
	}
	if len(printed) == 0 {
		return nil, body
	}
	return printed, outcome.Read("exec", joinOutput(plain), 0).Body
}

// readPrinted takes nested commands from the results that a script printed.
func (c *Converter) readPrinted(open *openCall, results []outcome.Result) {
	for i, result := range results {
		call := &adapter.Call{Name: "exec_command", Outcome: result.Outcome, ExitCode: result.ExitCode, DurationMS: result.DurationMS}
		if commands := open.Script.Commands; len(commands) == len(results) && len(commands) == open.Script.Runs {
			setCommand(call, commands[i], "")
		}
		c.setOutput(call, result.Body)
		c.addNested(open, call, c.now)
		open.Script.include(call)
	}
}
