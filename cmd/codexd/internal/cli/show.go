package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/codex"
	"github.com/codexd/codexd/cmd/codexd/internal/term"
	"github.com/codexd/codexd/daemon"
)

func showCommand(a *app) *cobra.Command {
	var full bool
	cmd := &cobra.Command{
		Use:     "show SESSION",
		GroupID: groupFind,
		Short:   "Print a session's transcript",
		Long: `Print a session's transcript, with inherited context set apart. A SESSION is an
id, a unique start or end of one, a name, or "last". With --json, its spans.`,
		Args: needs(oneSession, 1, 1),
		RunE: a.withClient(func(cmd *cobra.Command, client *daemon.Client, args []string) error {
			transcript, err := client.Transcript(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if full {
				transcript = a.expand(transcript)
			}
			if a.json {
				return printJSON(a.out, transcript.Records(client.Config.Export.InheritedLimit))
			}
			(&page{out: a.out, full: full}).print(transcript)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&full, "full", false, "add every output and injected text, whole, from Codex's file")
	return cmd
}

// expand replaces a transcript's excerpts with the whole text, and says if it cannot.
func (a *app) expand(t adapter.Transcript) adapter.Transcript {
	whole, left := codex.Expand(t)
	if left > 0 {
		a.notices.Say(fmt.Sprintf("%s of session %s could not be read whole, as the file is gone or has changed",
			term.Count(left, "excerpt"), adapter.ShortID(t.Session.ID)))
	}
	return whole
}

// A page prints one transcript.
type page struct {
	out    *term.Printer
	full   bool
	nested map[string][]adapter.Span // by the id of their script
	own    map[string]bool           // what was asked in this session
	day    string
}

func (p *page) print(t adapter.Transcript) {
	p.nested, p.own = map[string][]adapter.Span{}, map[string]bool{}
	for _, span := range t.Own() {
		if span.Type == adapter.TypeNested {
			p.nested[span.ParentID()] = append(p.nested[span.ParentID()], span)
		} else if adapter.IsAsk(span) {
			p.own[span.Text] = true
		}
	}
	p.heading(t.Session)
	inside := false
	var failed *adapter.Turn
	for _, span := range t.WithContext() {
		inherited := adapter.IsInherited(span) && (span.Compaction == nil || !span.Compaction.Own)
		if inherited && span.Inherited == adapter.FromCompaction && p.own[span.Text] {
			continue // it is above already
		}
		if span.Turn != nil {
			p.turnEnd(failed)
			failed = span.Turn
		}
		if inherited != inside {
			p.rule(map[bool]string{true: "inherited context", false: "this session"}[inherited])
			inside = inherited
		}
		p.span(span, inherited)
	}
	p.turnEnd(failed)
}

func (p *page) heading(s adapter.Session) {
	out := p.out
	out.Paragraph("", out.Styled(term.Bold, term.Fit(term.Line(string(cmp.Or(s.Name, s.Subject, s.AgentPath, "Untitled"))), 100)))
	facts := append([]string{s.ID, string(s.Source), term.Path(string(s.Cwd)), string(s.Branch), strings.Join(s.Models, ", ")}, sessionMarks(s)...)
	if s.ForkedFromID != "" {
		facts = append(facts, "forked from "+adapter.ShortID(string(s.ForkedFromID)))
	} else if s.ParentID != "" {
		facts = append(facts, "started by "+adapter.ShortID(string(s.ParentID)))
	}
	out.Paragraph("", out.Styled(term.Dim, joinFacts(facts)))
	out.Paragraph("", out.Styled(term.Dim, joinFacts([]string{
		term.Count(s.HumanTurns, "turn"), term.Count(s.ToolCalls, "call"), term.Count(s.ToolErrors, "error"), term.Tokens(s.OwnTokens) + " tokens",
	})))
}

// joinFacts joins those that are known, each once.
func joinFacts(facts []string) string {
	var kept []string
	seen := map[string]bool{"": true, "fork": true}
	for _, fact := range facts {
		if !seen[fact] {
			seen[fact], kept = true, append(kept, term.Line(fact))
		}
	}
	return strings.Join(kept, " · ")
}

func (p *page) rule(title string) {
	p.out.Printf("\n%s\n", p.out.Styled(term.Yellow, "── "+title+" ──"))
}

func (p *page) span(span adapter.Span, inherited bool) {
	switch span.Type {
	case adapter.TypePrompt:
		p.prompt(span, inherited)
	case adapter.TypeReply:
		p.speech("codex", term.Green, span, term.Plain)
	case adapter.TypeTool:
		p.call(span, "  ")
	case adapter.TypeSubagent:
		child := span.Subagent
		p.out.Paragraph("  ", p.out.Styled(term.Cyan,
			term.Line("↳ subagent "+cmp.Or(child.Path, child.Nickname, child.Kind())+" "+adapter.ShortID(child.ThreadID))))
	case adapter.TypeCompaction:
		p.rule("context compacted")
		if span.Text != "" {
			p.block("  ", term.Dim, span.Text)
		}
	}
}

func (p *page) prompt(span adapter.Span, inherited bool) {
	body := term.Plain
	if inherited {
		body = term.Dim
	}
	switch prompt := span.Prompt; {
	case prompt.Actor == adapter.ActorHuman:
		span.Text = cmp.Or(span.Text, "(no text)")
		p.speech("you", term.Cyan, span, body)
	case prompt.Actor == adapter.ActorAgent:
		span.Text = cmp.Or(span.Text, "(encrypted)")
		p.speech("brief", term.Yellow, span, body)
	case prompt.Form == adapter.FormSkill && !p.full:
		p.out.Paragraph("  ", p.out.Styled(term.Dim, "skill "+term.Line(prompt.Skill)))
	case prompt.Form != "" && prompt.Form != adapter.FormSkill:
		p.speech("you ("+string(prompt.Form)+")", term.Cyan, span, body)
	case p.full:
		p.speech("injected", term.Dim, span, term.Dim)
	}
}

func (p *page) speech(who string, style term.Style, span adapter.Span, body term.Style) {
	notes := []string{p.clock(span.Start)}
	if adapter.IsInherited(span) {
		notes = append(notes, "inherited")
	}
	if span.RolledBack {
		notes = append(notes, "rolled back")
	}
	p.out.Printf("\n%s  %s\n", p.out.Styled(style, who), p.out.Styled(term.Dim, joinFacts(notes)))
	p.block("  ", body, span.Text)
}

// block prints session text with margin before each line.
func (p *page) block(margin string, style term.Style, text string) {
	p.out.Printf("%s\n", p.out.Styled(style, term.Indent(p.out.Wrapped(margin, term.Text(text)), margin)))
}

// clock returns a local time, with its date if that is not the last one's.
func (p *page) clock(at adapter.Instant) string {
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

var outcomeMarks = map[adapter.Outcome]term.Cell{
	adapter.OutcomeOK:       {Text: "✓", Style: term.Green},
	adapter.OutcomeFailed:   {Text: "✗", Style: term.Red},
	adapter.OutcomeDeclined: {Text: "✗", Style: term.Red},
}

func (p *page) call(span adapter.Span, indent string) {
	call, nested := span.Call, p.nested[span.ID()]
	if len(nested) > 0 && !p.full && !call.Threw() {
		for _, inner := range nested { // they say all that the script would
			p.call(inner, indent)
		}
		return
	}
	mark, note := cmp.Or(outcomeMarks[call.Outcome], term.Cell{Text: "·", Style: term.Dim}), ""
	switch {
	case call.Benign:
		mark, note = term.Cell{Text: "·", Style: term.Dim}, "nothing found, or files differ"
	case call.Outcome == adapter.OutcomeFailed && call.ExitCode != nil:
		note = fmt.Sprintf("exit %d", *call.ExitCode)
	case call.Outcome != adapter.OutcomeOK:
		note = string(call.Outcome)
	}
	what := cmp.Or(call.Command, call.Name+" "+call.Input)
	if len(call.Files) > 0 && !p.full {
		what = "patch " + strings.Join(call.Files, ", ")
	}
	if !p.full {
		what = term.Fit(term.Line(what), max(40, cmp.Or(p.out.Width, 120)-len(note)-8))
	}
	line := strings.TrimSpace(term.Text(what))
	if note != "" {
		line += "  " + p.out.Styled(term.Dim, note)
	}
	p.out.Paragraph(indent+p.out.Styled(mark.Style, mark.Text)+" ", line)
	for _, inner := range nested {
		p.call(inner, indent+"  ")
	}
	if strings.TrimSpace(call.Output) != "" && (p.full || call.Outcome.IsError() && !call.Benign) {
		p.block(indent+"  │ ", term.Dim, call.Output)
	}
}

func (p *page) turnEnd(turn *adapter.Turn) {
	switch {
	case turn == nil:
	case turn.Outcome == adapter.OutcomeFailed:
		p.out.Printf("\n")
		p.block("", term.Red, "The turn failed: "+term.Line(turn.Error))
	case turn.Outcome == adapter.OutcomeAborted:
		p.out.Printf("\n%s\n", p.out.Styled(term.Yellow, "The turn was interrupted."))
	}
}
