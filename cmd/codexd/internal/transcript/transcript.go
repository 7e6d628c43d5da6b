// Package transcript prints a session for a person to read, a page of spans at a time.
package transcript

import (
	"cmp"
	"hash/maphash"
	"strconv"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/action"
	"github.com/codexd/codexd/cmd/codexd/internal/term"
	"github.com/codexd/codexd/daemon"
)

// A Printer prints the pages of one session, in order.
type Printer struct {
	Out *term.Printer
	// Full adds every output, script and injected text.
	Full bool
	// Partial is true if the pages do not start where the session does.
	Partial bool
	// Redraw lets the line of a running call be replaced when the call ends.
	Redraw bool
	// NextTurn is the number of the first turn, or 0 if that is not known.
	NextTurn int

	cwd       string
	begun     bool
	inherited bool          // the last span was inherited context
	turn      *adapter.Span // whose end has yet to be told
	numbered  string        // the id of the turn that has the last number
	prompted  bool          // the turn has shown a prompt, or a reply or call
	hidden    *adapter.Span // the turn's last injected text, which was not shown
	asked     map[uint64]bool
	day       string
	calls     callState
}

var textSeed = maphash.MakeSeed()

// Print prints a page, after the session's heading if it is the first.
func (p *Printer) Print(page daemon.Page) {
	if !p.begun {
		p.begun, p.cwd, p.asked = true, string(page.Transcript.Session.Cwd), map[uint64]bool{}
		p.turn, p.prompted = page.Within, page.Within != nil
		p.heading(page)
	}
	spans := page.Transcript.WithContext()
	if !p.Full {
		spans = action.Fold(spans)
	}
	for _, span := range spans {
		inherited := adapter.IsInherited(span) && (span.Compaction == nil || !span.Compaction.Own)
		if p.isRepeat(span) {
			continue
		}
		if span.Turn != nil {
			p.enterTurn(&span)
		}
		if inherited != p.inherited {
			p.rule(map[bool]string{true: "inherited context", false: "this session"}[inherited])
			p.inherited = inherited
		}
		p.span(span)
	}
	if !page.Later && p.turn != nil && p.turn.Turn.Outcome != adapter.OutcomeRunning {
		p.endTurn()
	}
}

// Finish says so if the last turn that was printed has not ended.
func (p *Printer) Finish() {
	if p.turn != nil && p.turn.Turn.Outcome == adapter.OutcomeRunning {
		p.remark(term.Yellow, "This turn has not ended.")
	}
}

// isRepeat reports whether a span is a compaction's copy of an earlier turn.
func (p *Printer) isRepeat(span adapter.Span) bool {
	if !adapter.IsAsk(span) {
		return false
	}
	digest := maphash.String(textSeed, span.Text)
	if adapter.IsOwn(span) {
		p.asked[digest] = true
	}
	return span.Inherited == adapter.FromCompaction && (p.Partial || p.asked[digest])
}

func (p *Printer) span(span adapter.Span) {
	number := p.number(span)
	if span.Type == adapter.TypeReply || span.Call != nil {
		if !p.prompted && p.hidden != nil {
			p.automatic(*p.hidden, number)
			number = ""
		}
		p.prompted = true
	}
	switch span.Type {
	case adapter.TypePrompt:
		p.prompt(span, number)
	case adapter.TypeReply:
		p.speaker("codex", term.Green, span, number)
		p.block("  ", term.Plain, span.Text)
	case adapter.TypeTool, adapter.TypeNested:
		p.call(span)
	case adapter.TypeSubagent:
		child := span.Subagent
		p.block("  ", term.Cyan, term.Line("↳ subagent "+cmp.Or(child.Path, child.Nickname, child.Kind())+" "+adapter.ShortID(child.ThreadID)))
	case adapter.TypeCompaction:
		p.rule("context compacted")
		if span.Text != "" {
			p.block("  ", term.Dim, span.Text)
		}
	}
}

// number returns "turn N" for the first thing asked or done in a turn.
func (p *Printer) number(span adapter.Span) string {
	isTask := adapter.IsOwn(span) && (adapter.IsAsk(span) || span.Type == adapter.TypeReply || span.Call != nil)
	if p.NextTurn == 0 || !isTask || span.TurnID == p.numbered || span.TurnID == "" {
		return ""
	}
	p.numbered = span.TurnID
	p.NextTurn++
	return "turn " + strconv.Itoa(p.NextTurn-1)
}

// enterTurn takes a turn's span, which a follower is given again when the turn ends.
func (p *Printer) enterTurn(span *adapter.Span) {
	if p.turn == nil || p.turn.TurnID != span.TurnID {
		if p.turn != nil {
			p.endTurn()
		}
		p.prompted, p.hidden = false, nil
	}
	p.turn = span
}

func (p *Printer) endTurn() {
	switch turn := p.turn.Turn; turn.Outcome {
	case adapter.OutcomeFailed:
		p.remark(term.Red, "The turn failed: "+term.Line(turn.Error))
	case adapter.OutcomeAborted:
		p.remark(term.Yellow, "The turn was interrupted.")
	}
	p.turn = nil
}
