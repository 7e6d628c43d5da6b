package picker

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/codexd/codexd/cmd/codexd/internal/term"
	"github.com/codexd/codexd/daemon"
	"github.com/codexd/codexd/search"
)

const (
	sideBySide    = 140 // the columns from which the preview is beside the list
	previewHeight = 12  // the rows below which there is none
	inputPrefix   = "> "
	divider       = " │ "
)

// A layout shares out the screen between the input and status lines above and
// the keys below.
type layout struct {
	list, listWidth       int
	preview, previewWidth int // with its title
	beside                bool
}

func (m *model) layout() layout {
	body := max(1, m.height-3)
	switch {
	case m.width >= sideBySide:
		left := m.width * 11 / 20
		return layout{body, left, body, m.width - left - ansi.StringWidth(divider), true}
	case m.height < previewHeight:
		return layout{list: body, listWidth: m.width}
	}
	list := body * 2 / 5
	return layout{list, m.width, body - list, m.width, false}
}

func (m *model) View() tea.View {
	l := m.layout()
	typed, column := m.input.view(max(2, m.width-len(inputPrefix)))
	lines := []string{m.out.Styled(term.Cyan, inputPrefix) + typed, m.status()}
	list, preview := fill(m.list(l), l.list), fill(m.previewPane(l), l.preview)
	if l.beside {
		for i := range list {
			lines = append(lines, pad(list[i], l.listWidth)+m.out.Styled(term.Dim, divider)+preview[i])
		}
	} else {
		lines = slices.Concat(lines, list, preview)
	}
	lines = append(lines, m.keys())
	if m.problem != nil { // it covers what is above, since it may be long
		text := wrap(m.problem.Error(), m.width)
		for i, line := range text[:min(len(text), len(lines)-2)] {
			lines[max(2, len(lines)-len(text))+i] = m.out.Styled(term.Red, line)
		}
	}
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, m.width, "…")
	}
	view := tea.NewView(strings.Join(lines[:min(len(lines), m.height)], "\n"))
	view.AltScreen, view.Cursor = true, tea.NewCursor(len(inputPrefix)+column, 0)
	return view
}

// status says what is searched, how much was found, and what is under way.
func (m *model) status() string {
	count := strconv.Itoa(min(m.selected+1, len(m.result.Hits))) + "/" + strconv.Itoa(len(m.result.Hits))
	if m.result.More {
		count += "+"
	}
	line := "  " + m.out.Styled(term.Cyan, string(kinds[m.kind])+" · "+m.places[m.place].name) + "  " + m.out.Styled(term.Dim, count)
	notes := slices.Concat(m.notices, m.result.Notes)
	p, indexing := m.progress[daemon.StepSecondary]
	if !indexing && !m.synced {
		p = m.progress[daemon.StepReading]
	}
	if p.done < p.total {
		notes = slices.Insert(notes, 0, fmt.Sprintf("%s %d%%", p.step, 100*p.done/p.total))
	}
	return line + "  " + m.out.Styled(term.Yellow, term.Line(strings.Join(notes, "; ")))
}

func (m *model) keys() string {
	var line strings.Builder
	for _, key := range [][2]string{
		{"enter", "resume"}, {"^F", "fork"}, {"^O", "print"},
		{"tab", string(kinds[(m.kind+1)%len(kinds)])}, {"^R", m.places[(m.place+1)%len(m.places)].name}, {"esc", "quit"},
	} {
		line.WriteString("  " + m.out.Styled(term.Bold, key[0]) + " " + m.out.Styled(term.Dim, key[1]))
	}
	return line.String()
}

func (m *model) list(l layout) (lines []string) {
	hits, now := m.result.Hits, time.Now()
	if len(hits) == 0 {
		for _, line := range wrap(m.whyEmpty(), l.listWidth-2) {
			lines = append(lines, "  "+m.out.Styled(term.Dim, line))
		}
		return lines
	}
	const maxFolder, roomy = 14, 60
	ageWidth, folderWidth := 0, 0
	for _, hit := range hits {
		ageWidth, folderWidth = max(ageWidth, ansi.StringWidth(term.Age(hit.Time, now))), max(folderWidth, ansi.StringWidth(folder(hit)))
	}
	for i := m.top; i < min(len(hits), m.top+l.list); i++ {
		hit, line, style := hits[i], "  ", term.Plain
		if i == m.selected {
			line, style = m.out.Styled(term.Cyan, "▌ "), term.Bold
		}
		if l.listWidth >= roomy {
			line += pad(m.out.Styled(term.Dim, term.Age(hit.Time, now)), ageWidth) + "  " + pad(m.out.Styled(term.Green, folder(hit)), min(folderWidth, maxFolder)) + "  "
		}
		line += m.out.Styled(term.Yellow, marks(hit))
		lines = append(lines, line+m.snippet(hit, style, l.listWidth-ansi.StringWidth(line)))
	}
	return lines
}

func (m *model) whyEmpty() string {
	switch {
	case m.problem != nil:
		return ""
	case !m.synced, !m.isCurrent():
		return "Looking…"
	case m.place != 0:
		return "Nothing found in " + m.places[m.place].name + ". Ctrl-R looks elsewhere."
	case m.input.String() != "":
		return "Nothing found. Tab searches " + string(kinds[(m.kind+1)%len(kinds)]) + "."
	}
	return "There are no " + string(kinds[m.kind]) + " yet. Run Codex and come back, or try `codexd --demo`."
}

// folder returns the last part of a hit's folder, which may be another system's.
func folder(hit search.Hit) string {
	cwd := strings.TrimRight(string(hit.Cwd), `/\`)
	return cmp.Or(term.Line(cwd[strings.LastIndexAny(cwd, `/\`)+1:]), term.Unknown)
}

func marks(hit search.Hit) string {
	return mark(hit.Inherited, "inherited") + mark(hit.RolledBack, "rolled back") + mark(hit.Archived, "archived") + mark(hit.SourceMissing, "source missing")
}

func mark(holds bool, text string) string {
	if !holds {
		return ""
	}
	return "[" + text + "] "
}

// snippet returns a hit's snippet, shifted so that its first match is within width.
func (m *model) snippet(hit search.Hit, style term.Style, width int) string {
	var line strings.Builder
	at := 0
	for i, r := range hit.Highlights {
		lead := hit.Snippet[at:r[0]]
		if i == 0 && ansi.StringWidth(hit.Snippet[:r[1]]) >= width {
			lead = lastColumns(lead, width/3)
		}
		line.WriteString(m.out.Styled(style, lead) + m.out.Styled(term.Match, hit.Snippet[r[0]:r[1]]))
		at = r[1]
	}
	return line.String() + m.out.Styled(style, hit.Snippet[at:])
}

// pad makes a line exactly width columns wide.
func pad(line string, width int) string {
	return term.Pad(ansi.Truncate(line, width, "…"), width)
}

// fill makes lines exactly height rows high.
func fill(lines []string, height int) []string {
	filled := make([]string, height)
	copy(filled, lines)
	return filled
}

// wrap makes text safe to show, and breaks it into lines.
func wrap(text string, width int) []string {
	return strings.Split(term.Wrap(term.Text(strings.TrimSpace(text)), max(2, width)), "\n")
}
