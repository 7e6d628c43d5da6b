package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index/report/internal/page"
	"github.com/codexd/codexd/index/report/internal/wording"
)

// A Display says how a view is shown to a person.
type Display struct {
	Zone *time.Location
	// Width and Color apply to terminal text. A width of 0 has no limit.
	Width int
	Color bool
}

func (d Display) write(w io.Writer, document page.Document) error {
	return page.Terminal{Width: d.Width, Color: d.Color}.Write(w, document)
}

// WriteText writes the report for a terminal.
func (r Report) WriteText(w io.Writer, d Display) error { return d.write(w, r.document(d.Zone)) }

// WriteMarkdown writes the report as Markdown.
func (r Report) WriteMarkdown(w io.Writer, d Display) error {
	return page.WriteMarkdown(w, r.document(d.Zone))
}

// WriteHTML writes the report, with charts, as one self-contained page.
func (r Report) WriteHTML(w io.Writer, d Display) error {
	document := r.document(d.Zone)
	if charts := r.charts(d.Zone); len(charts) > 0 {
		document.Sections = slices.Insert(document.Sections, 0, page.Section{Title: "Timeline", Charts: charts})
	}
	return page.WriteHTML(w, document)
}

// shown is how many entries of a list a person is shown. JSON has them all.
const shown = 10

// firstOf returns the entries to show, and a note if there are more.
func firstOf[T any](entries []T) ([]T, string) {
	if len(entries) <= shown {
		return entries, ""
	}
	return entries[:shown], fmt.Sprintf("And %s more; --json has them all. ", wording.Number(len(entries)-shown))
}

func (r Report) document(zone *time.Location) page.Document {
	d := page.Document{
		Title:    wording.Count(len(r.Sessions), "session"),
		Subtitle: wording.Time(r.StartedAt, zone) + " to " + wording.Time(r.EndedAt, zone),
		Figures:  r.figures(),
	}
	if r.StartedAt == nil {
		d.Subtitle = ""
	}
	if len(r.Sessions) == 1 {
		d.Title, d.Subtitle = titleOf(r.Sessions[0]), particulars(r.Sessions[0], zone)
	}
	d.Sections = slices.Concat([]page.Section{r.findingSection()}, r.toolSections(),
		[]page.Section{r.tokenSection()}, r.adoptionSection(), r.reactionSection(), r.sessionSection())
	return d
}

// titleOf returns what a session was about. A fork may bear its parent's name,
// so an own turn comes first.
func titleOf(s adapter.Session) string {
	return wording.Line(string(cmp.Or(s.Subject, s.AgentPath, s.Name, "(nothing asked)")))
}

// particulars returns what is known of where and when a session ran.
func particulars(s adapter.Session, zone *time.Location) string {
	parts := []string{s.ID, string(s.Name), string(s.Cwd), string(s.Branch), strings.Join(s.Models, ", ")}
	if start := began(s); !start.IsZero() {
		parts = append(parts, wording.Time(&start, zone))
	}
	if s.Child && s.ParentID != "" {
		parts = append(parts, string(s.Source)+" of "+adapter.ShortID(string(s.ParentID)))
	} else if s.ForkedFromID != "" {
		parts = append(parts, "fork of "+adapter.ShortID(string(s.ForkedFromID)))
	}
	if s.BoundaryUnknown {
		parts = append(parts, "without the parent's file, own work cannot be told from copied history")
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

func (r Report) figures() []page.Fact {
	duration := page.Fact{Label: "Duration", Value: wording.Duration(r.DurationMS)}
	if r.WorkingMS != nil {
		duration.Remark = wording.Duration(r.WorkingMS) + " in turns"
	}
	calls := page.Fact{Label: "Tool calls", Value: wording.Number(r.ToolCalls)}
	if r.ToolCalls > 0 {
		calls.Remark = wording.Count(r.ToolErrors, "error") + ", " + wording.Percent(r.ToolErrorRate)
	}
	tokens := page.Fact{Label: "Own tokens", Value: wording.Known(r.OwnTokens)}
	if r.OwnTokens != nil {
		tokens.Remark = wording.Known(r.OutputTokens) + " of them output"
	}
	return []page.Fact{
		duration,
		{Label: "Human turns", Value: wording.Number(r.HumanTurns), Remark: wording.Count(r.Responses, "model response")},
		calls, tokens,
		{Label: "Estimated cost", Value: r.cost(), Remark: r.costRemark()},
	}
}

func (r Report) findingSection() page.Section {
	findings := slices.Clone(r.Findings)
	tones := map[string]page.Tone{"high": page.Bad, "medium": page.Warn, "low": page.Muted}
	rank := func(f Finding) int { return slices.Index([]string{"low", "medium", "high"}, f.Severity) }
	slices.SortStableFunc(findings, func(a, b Finding) int { return rank(b) - rank(a) })
	section := page.Section{Title: "Findings"}
	if findings, section.Note = firstOf(findings); len(findings) == 0 {
		section.Note = "No rule found anything."
	}
	for _, f := range findings {
		section.Items = append(section.Items, page.Item{
			Tag: f.Severity, Tone: tones[f.Severity], Headline: f.Title + " (" + f.Rule + ")",
			Details: r.located(f.SessionID, page.Fact{Label: "seen", Value: f.Claim}, page.Fact{Label: "next", Value: f.Action}),
		})
	}
	return section
}

// located adds the session to details if the report has more than one.
func (r Report) located(session string, details ...page.Fact) []page.Fact {
	if len(r.Sessions) > 1 {
		details = append(details, page.Fact{Label: "session", Value: adapter.ShortID(session)})
	}
	return details
}

func (r Report) tokenSection() page.Section {
	section := page.Section{Title: "Tokens", Note: string(r.TokenNote), Facts: []page.Fact{{Label: "Own", Value: wording.Known(r.OwnTokens)}}}
	if r.OwnTokens != nil {
		section.Facts[0].Remark = fmt.Sprintf("input %s with %s cached; output %s with %s reasoning",
			wording.Known(r.InputTokens), wording.Known(r.CachedTokens), wording.Known(r.OutputTokens), wording.Known(r.ReasoningTokens))
	}
	if len(r.Sessions) == 1 {
		section.Facts = append(section.Facts, page.Fact{Label: "Codex's counter", Value: wording.Known(r.TotalTokens)})
	} else {
		section.Note = "Codex's own counters are not added up: a fork's starts from its parent's."
	}
	return section
}

func (r Report) adoptionSection() []page.Section {
	section := page.Section{Title: "Adoption"}
	add := func(label string, uses []Use) {
		var parts []string
		for _, use := range uses {
			parts = append(parts, fmt.Sprintf("%s ×%d", use.Name, use.Count))
		}
		section.Facts = append(section.Facts, page.Fact{Label: label, Value: cmp.Or(strings.Join(parts, ", "), "none")})
	}
	add("Subagents", r.Adoption.Subagents)
	add("Skills", r.Adoption.Skills)
	return []page.Section{section}
}

func (r Report) reactionSection() []page.Section {
	if len(r.Reactions) == 0 {
		return nil
	}
	marks := map[adapter.Optional]int{}
	for _, reaction := range r.Reactions {
		marks[reaction.Mark]++
	}
	reactions := r.Reactions
	if len(reactions) > shown {
		reactions = slices.DeleteFunc(slices.Clone(reactions), func(x Reaction) bool { return x.Mark == "" })
	}
	reactions, more := firstOf(reactions)
	section := page.Section{Title: "Reactions", Note: more + reactionRule, Facts: []page.Fact{{
		Label: "Turns after a reply", Value: wording.Number(len(r.Reactions)),
		Remark: fmt.Sprintf("correction %d, frustration %d, praise %d", marks["correction"], marks["frustration"], marks["praise"]),
	}}}
	tones := map[adapter.Optional]page.Tone{"frustration": page.Bad, "correction": page.Warn, "praise": page.Good, "": page.Muted}
	for _, x := range reactions {
		if x.RolledBack {
			x.Prompt += " (rolled back)"
		}
		section.Items = append(section.Items, page.Item{
			Tag: string(cmp.Or(x.Mark, "unmarked")), Tone: tones[x.Mark], Headline: x.Prompt,
			Details: r.located(x.SessionID, page.Fact{Label: "after", Value: x.Reply}),
		})
	}
	return []page.Section{section}
}

func (r Report) sessionSection() []page.Section {
	if len(r.Sessions) < 2 {
		return nil
	}
	sessions := slices.Clone(r.Sessions)
	slices.SortStableFunc(sessions, func(a, b adapter.Session) int { return cmp.Compare(orZero(b.OwnTokens), orZero(a.OwnTokens)) })
	sessions, more := firstOf(sessions)
	table := &page.Table{Columns: slices.Concat(
		[]page.Column{{Title: "session"}, {Title: "subject", Elastic: true}}, numeric("calls", "errors", "own tokens"))}
	for _, s := range sessions {
		table.Rows = append(table.Rows, page.Row{Cells: []string{
			adapter.ShortID(s.ID), titleOf(s), wording.Number(s.ToolCalls), wording.Number(s.ToolErrors), wording.Known(s.OwnTokens),
		}})
	}
	return []page.Section{{Title: "Largest sessions", Table: table, Note: more}}
}

func numeric(titles ...string) []page.Column {
	var columns []page.Column
	for _, title := range titles {
		columns = append(columns, page.Column{Title: title, Numeric: true})
	}
	return columns
}

// orZero is for ordering and for drawing bars. A figure shown stays unknown.
func orZero(n *int64) int64 {
	if n == nil {
		return 0
	}
	return *n
}
