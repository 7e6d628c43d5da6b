package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/cmd/codexd/internal/layout"
	"github.com/codexd/codexd/cmd/codexd/internal/term"
	"github.com/codexd/codexd/daemon"
	"github.com/codexd/codexd/index"
)

func (p *Printer) heading(page daemon.Page) {
	s := page.Transcript.Session
	p.block("", term.Bold, term.Fit(term.Line(cmp.Or(s.Title(), "Untitled")), 100))
	facts := append([]string{s.ID, string(s.Source), term.Path(string(s.Cwd)), string(s.Branch), strings.Join(s.Models, ", ")}, layout.Marks(s)...)
	if s.ForkedFromID != "" {
		facts = append(slices.DeleteFunc(facts, func(fact string) bool { return fact == "fork" }), "forked from "+adapter.ShortID(string(s.ForkedFromID)))
	} else if s.ParentID != "" {
		facts = append(facts, "started by "+adapter.ShortID(string(s.ParentID)))
	}
	p.block("", term.Dim, joinFacts(facts))
	p.block("", term.Dim, joinFacts([]string{
		term.Count(s.HumanTurns, "turn"), term.Count(s.ToolCalls, "call"), term.Count(s.ToolErrors, "error"), term.Tokens(s.OwnTokens) + " tokens",
	}))
	if note := HistoryNote(page); note != "" {
		p.remark(term.Yellow, note)
	}
}

// HistoryNote says what is missing from a session's history, if anything is.
func HistoryNote(page daemon.Page) string {
	s := page.Transcript.Session
	switch parent := adapter.ShortID(string(s.ForkedFromID)); {
	case s.BoundaryUnknown:
		return "The file of the parent session, " + parent + ", is missing, so this fork's own work cannot be told from the history that it copied."
	case page.HistoryMissing && parent != "":
		return "Earlier history is missing: this session continues " + parent + ", and a file that holds those turns was not found."
	case page.HistoryMissing:
		return "Earlier history is missing: a file that this session continues was not found."
	}
	return ""
}

// joinFacts joins those that are known, each once.
func joinFacts(facts []string) string {
	var kept []string
	for _, fact := range facts {
		if fact = term.Line(fact); fact != "" && !slices.Contains(kept, fact) {
			kept = append(kept, fact)
		}
	}
	return strings.Join(kept, " · ")
}

func (p *Printer) rule(title string) {
	p.write("\n" + p.Out.Styled(term.Yellow, "── "+title+" ──"))
}

// remark prints a sentence of codexd's own, set apart.
func (p *Printer) remark(style term.Style, text string) {
	p.write("")
	p.block("", style, text)
}

// block prints session text with margin before each line. Each line is styled
// by itself, since a pager resets the style at its end.
func (p *Printer) block(margin string, style term.Style, text string) {
	for line := range strings.SplitSeq(strings.TrimRight(p.Out.Wrapped(margin, term.Text(text)), "\n"), "\n") {
		p.write(p.Out.Styled(style, margin+line))
	}
}

// write prints a line that is already safe.
func (p *Printer) write(line string) {
	p.Out.Printf("%s\n", line)
	p.calls.running = index.Position{}
}
