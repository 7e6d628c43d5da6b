package transcript

import (
	"cmp"
	"strings"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/cmd/codexd/internal/term"
)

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
		p.hidden = &span
		return
	}
	if p.prompted = true; p.inherited {
		body = term.Dim
	}
	p.speaker(who, style, span, number)
	if question := span.Prompt.Question; question != "" {
		p.block("  > ", term.Dim, question)
	}
	p.block("  ", body, cmp.Or(span.Text, absent))
}

// automatic shows what started a turn that nobody asked for, such as a scheduled
// run or the plan button. Without it, the reply would seem to answer the last ask.
func (p *Printer) automatic(injected adapter.Span, number string) {
	p.speaker("automatic", term.Dim, injected, number)
	p.block("  ", term.Dim, term.Fit(term.Line(injected.Text), 100))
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
