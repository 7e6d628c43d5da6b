package codex

import (
	"slices"
	"strings"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/codex/internal/excerpt"
	"github.com/codexd/codexd/adapter/codex/internal/outcome"
	"github.com/codexd/codexd/adapter/internal/cause"
	"github.com/codexd/codexd/adapter/internal/intent"
	"github.com/codexd/codexd/adapter/internal/shell"
)

// How many bytes of a call's text are stored. Failures keep more, to be read
// and searched.
const (
	inputLimit       = 240
	outputLimit      = 80
	errorOutputLimit = 480
	reasonLimit      = 240
	sentenceLimit    = 600 // of a justification, a call's questions or a step of a plan
)

// How many items of a call's lists are stored.
const (
	maxFiles     = 64
	maxPlanSteps = 64
)

// examine fills in what a call's arguments say, and returns its intent. The
// call's Folder is that of its turn.
func examine(call *adapter.Call, text string, in outcome.Input) intent.Intent {
	call.Poll, call.Folder = in.Poll, shell.Resolve(call.Folder, strings.Clone(in.Folder))
	call.Question = excerpt.Ends(strings.Join(in.Questions, "\n"), sentenceLimit)
	if setPlan(call, in.Plan); in.Escalated {
		setEscalation(call, in.Justification)
	}
	if in.Command != "" {
		return setCommand(call, in.Command, in.Folder)
	}
	call.InputDigest = digest(call.Name, text)
	if call.Name == "apply_patch" {
		return setIntent(call, intent.OfPatch(in.Patch, call.Folder))
	}
	return intent.OfTool(call.Name)
}

// setCommand stores the command of a call whose Folder is set. workdir is the
// folder as the call gave it, which tells equal commands apart.
func setCommand(call *adapter.Call, command, workdir string) intent.Intent {
	call.Command, call.InputDigest = excerpt.Ends(command, commandLimit), digest(command, workdir)
	if call.Input == "" {
		call.Input = excerpt.Ends(command, inputLimit)
	}
	if !excerpt.IsCut(call.Command) && !shell.MayLeaveTraces(command) {
		return intent.Intent{} // it is stored whole, so it can be parsed if that is ever needed
	}
	return setIntent(call, intent.OfCommand(command, call.Folder))
}

// parsed returns a command's intent, parsing the command if that was put off.
func parsed(call *adapter.Call, aim intent.Intent) intent.Intent {
	if aim.Parsed || call.Command == "" {
		return aim
	}
	return setIntent(call, intent.OfCommand(call.Command, call.Folder))
}

func setIntent(call *adapter.Call, aim intent.Intent) intent.Intent {
	call.Effect, call.Files = aim.Effect, slices.Clip(aim.Files[:min(len(aim.Files), maxFiles)])
	return aim
}

func setEscalation(call *adapter.Call, justification string) {
	call.Escalated, call.Justification = true, excerpt.Ends(justification, sentenceLimit)
}

func setPlan(call *adapter.Call, plan []adapter.PlanStep) {
	call.Plan = plan[:min(len(plan), maxPlanSteps)]
	for i, item := range call.Plan {
		call.Plan[i] = adapter.PlanStep{Step: excerpt.Ends(item.Step, sentenceLimit), Status: excerpt.Ends(item.Status, outputLimit)}
	}
}

// setOutput stores a call's output and what follows from it, once its outcome
// is set.
func (c *Converter) setOutput(call *adapter.Call, aim intent.Intent, body string) {
	call.OutputDigest, call.OutputOffset = digest(body), c.offset
	if call.Outcome == adapter.OutcomeFailed {
		aim = parsed(call, aim)
	}
	if !call.Script {
		call.Benign = aim.IsBenign(call, body)
	}
	var failure cause.Found
	switch {
	case !call.Outcome.IsError():
		call.Output = excerpt.Ends(body, outputLimit)
	case call.Benign:
		call.Output = excerpt.Ends(body, errorOutputLimit)
	default:
		failure = cause.Of(call, body, !call.Escalated && c.state.Settings.Sandbox != "danger-full-access")
		call.Output = excerpt.Around(body, failure.Line, errorOutputLimit)
	}
	call.Cause, call.Missing, call.Reason = failure.Cause, excerpt.Ends(failure.Missing, reasonLimit), excerpt.Ends(failure.Line, reasonLimit)
	call.Facts = aim.Facts(call, body)
}
