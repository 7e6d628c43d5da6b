package transcript

import (
	"cmp"
	"strings"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/action"
	"github.com/codexd/codexd/adapter/codex"
	"github.com/codexd/codexd/cmd/codexd/internal/dialog"
	"github.com/codexd/codexd/cmd/codexd/internal/term"
	"github.com/codexd/codexd/index"
)

type callState struct {
	script  index.Position // the last script printed, under which its calls are indented
	running index.Position // the call on the last line, if that is still running
}

var outcomeMarks = map[adapter.Outcome]term.Cell{
	adapter.OutcomeOK:       {Text: "✓", Style: term.Green},
	adapter.OutcomeFailed:   {Text: "✗", Style: term.Red},
	adapter.OutcomeDeclined: {Text: "✗", Style: term.Red},
}

// eraseLastLine lets a call that has ended take the place of its "running" line.
const eraseLastLine = "\x1b[A\x1b[K"

func (p *Printer) call(span adapter.Span) {
	call, at, indent := span.Call, index.PositionOf(span), "  "
	failed := call.Outcome.IsError() && !call.Benign
	if !p.Full && (call.Poll && !failed || call.Folded) {
		return
	}
	script := index.Position{Rollout: span.Rollout, Step: span.Parent}
	replaces := p.calls.running == at
	switch {
	case span.Type == adapter.TypeTool:
		p.calls.script = at
	case p.calls.running == script:
		replaces, p.calls.script = true, index.Position{}
	case p.calls.script == script:
		indent += "  "
	}
	mark, ending := outcomeMarks[call.Outcome], action.Ending(call)
	if mark.Text == "" || call.Benign {
		mark = term.Cell{Text: "·", Style: term.Dim}
	}

	line := strings.TrimSpace(term.Text(p.label(call)))
	if !p.Full && p.Out.Width > 0 {
		line = term.Fit(term.Line(line), max(20, p.Out.Width-len(indent)-len(ending)-4))
	}
	if ending != "" {
		line += "  " + p.Out.Styled(term.Dim, ending)
	}
	if replaces {
		p.Out.Printf(eraseLastLine)
	}
	p.Out.Paragraph(indent+p.Out.Styled(mark.Style, mark.Text)+" ", line)
	if p.calls.running = (index.Position{}); call.Outcome == adapter.OutcomeRunning && p.Redraw {
		p.calls.running = at
	}
	if strings.TrimSpace(call.Output) != "" && (p.Full || failed) {
		p.block(indent+"  │ ", term.Dim, call.Output)
	}
}

func (p *Printer) label(call *adapter.Call) string {
	if p.Full {
		return cmp.Or(call.Command, call.Name+" "+call.Input)
	}
	return dialog.Label(call, p.cwd)
}

// WholeCommands returns t with each command that was stored as an excerpt read
// whole from Codex's file. Where the file is gone, the excerpt stays.
func WholeCommands(t adapter.Transcript) adapter.Transcript {
	spans := t.WithContext()
	var commands []adapter.Span // with no other text, so that no more is read
	var places []int
	for i, span := range spans {
		call := span.Call
		if call == nil || !call.Script && (call.Command == "" || len(call.Files) > 0) {
			continue
		}
		span.Call = new(*call)
		span.Call.Output = ""
		if !call.Script || call.Folded { // A folded script only says where its calls' commands are.
			span.Call.Input, span.Call.Commands = "", nil
		}
		commands, places = append(commands, span), append(places, i)
	}
	whole, _ := codex.Expand(adapter.NewTranscript(t.Session, nil, commands))
	for n, span := range whole.WithContext() {
		span.Call.Output = spans[places[n]].Call.Output
		spans[places[n]] = span
	}
	return adapter.NewTranscript(t.Session, t.Counter, spans)
}
