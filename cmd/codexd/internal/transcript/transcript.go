// Package transcript prints a session for a person to read, a page of spans at a time.
package transcript

import (
	"cmp"
	"hash/maphash"
	"strconv"
	"strings"
	"time"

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
	asked     map[uint64]bool
	day       string
	calls     callState
}

var textSeed = maphash.MakeSeed()

// Print prints a page, after the session's heading if it is the first.
func (p *Printer) Print(page daemon.Page) {
	if !p.begun {
		p.begun, p.cwd, p.asked, p.turn = true, string(page.Transcript.Session.Cwd), map[uint64]bool{}, page.Within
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
			if p.turn != nil && p.turn.TurnID != span.TurnID {
				p.endTurn()
			}
			p.turn = &span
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

func (p *Printer) prompt(span adapter.Span, number string) {
	who, style, body, absent := "you", term.Cyan, term.Plain, "(no text)"
	switch prompt := span.Prompt; {
	case prompt.Actor == adapter.ActorHuman:
	case prompt.Actor == adapter.ActorAgent:
		who, style, absent = "brief", term.Yellow, "(encrypted)"
	case prompt.Form == adapter.FormSkill && !p.Full:
		p.block("  ", term.Dim, "skill "+term.Line(prompt.Skill))
		return
	case prompt.Form != "" && prompt.Form != adapter.FormSkill:
		who = "you (" + string(prompt.Form) + ")"
	case p.Full:
		who, style, body = "injected", term.Dim, term.Dim
	default:
		return
	}
	if p.inherited {
		body = term.Dim
	}
	p.speaker(who, style, span, number)
	if question := span.Prompt.Question; question != "" {
		p.block("  > ", term.Dim, question)
	}
	p.block("  ", body, cmp.Or(span.Text, absent))
}

func (p *Printer) speaker(who string, style term.Style, span adapter.Span, number string) {
	notes := []string{p.clock(span.Start), number}
	if span.Prompt != nil && span.Prompt.Question != "" {
		notes = append(notes, "answer")
	}
	if adapter.IsInherited(span) {
		notes = append(notes, "inherited")
	}
	if span.RolledBack {
		notes = append(notes, "rolled back")
	}
	p.write("\n" + strings.TrimSpace(p.Out.Styled(style, who)+"  "+p.Out.Styled(term.Dim, joinFacts(notes))))
}

// clock returns a local time, with its date if that is not the last one's.
func (p *Printer) clock(at adapter.Instant) string {
	if at == 0 {
		return ""
	}
	local := at.Time().Local()
	if day := local.Format(time.DateOnly); day != p.day {
		p.day = day
		return local.Format("2006-01-02 15:04")
	}
	return local.Format("15:04")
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
