package page

import (
	"io"
	"math"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// A Terminal says how text may be laid out.
type Terminal struct {
	Width int // in columns; 0 for no limit
	Color bool
}

const (
	barWidth   = 16
	gutter     = "  "
	minElastic = 14
	maxElastic = 60 // unless it is the last column
	bold       = Tone("bold")
)

var sgr = map[Tone]string{bold: "1", Muted: "2", Bad: "31", Good: "32", Warn: "33", Second: "35", Accent: "36"}

type screen struct {
	Terminal
	strings.Builder
}

// Write writes d to w.
func (t Terminal) Write(w io.Writer, d Document) error {
	s := &screen{Terminal: t}
	s.paragraph("", d.Title, bold)
	s.paragraph("", d.Subtitle, Muted)
	for _, section := range append([]Section{{Facts: d.Figures}}, d.Sections...) {
		if section.textual() {
			s.section(section)
		}
	}
	_, err := io.WriteString(w, s.String())
	return err
}

func (s *screen) section(section Section) {
	if s.Len() > 0 {
		s.WriteByte('\n')
	}
	indent := ""
	if section.Title != "" {
		s.paragraph("", section.Title, bold)
		indent = gutter
	}
	s.facts(indent, section.Facts)
	if section.Table != nil {
		if len(section.Facts) > 0 {
			s.WriteByte('\n')
		}
		s.table(indent, *section.Table)
	}
	tagWidth := 0
	for _, item := range section.Items {
		tagWidth = max(tagWidth, ansi.StringWidth(item.Tag))
	}
	for _, item := range section.Items {
		s.paragraph(indent+s.paint(pad(flat(item.Tag), tagWidth, false), item.Tone)+gutter, item.Headline, Plain)
		s.facts(indent+strings.Repeat(" ", tagWidth)+gutter, item.Details)
	}
	s.paragraph(indent, section.Note, Muted)
}

func (s *screen) facts(indent string, facts []Fact) {
	width := 0
	for _, f := range facts {
		width = max(width, ansi.StringWidth(f.Label))
	}
	for _, f := range facts {
		value := f.Value
		if f.Remark != "" {
			value += " (" + f.Remark + ")"
		}
		s.paragraph(indent+s.paint(pad(flat(f.Label), width, false), Muted)+gutter, value, Plain)
	}
}

// paragraph writes text after lead, and wraps it to stay clear of it.
func (s *screen) paragraph(lead, text string, tone Tone) {
	if text = strings.TrimSpace(flat(text)); text == "" {
		return
	}
	margin := ansi.StringWidth(lead)
	if s.Width > 0 {
		text = ansi.Wrap(text, max(s.Width-margin, minElastic), "")
	}
	for line := range strings.SplitSeq(text, "\n") {
		s.WriteString(lead + s.paint(line, tone) + "\n")
		lead = strings.Repeat(" ", margin)
	}
}

func (s *screen) table(indent string, t Table) {
	rows := []Row{{Tone: Muted}}
	for _, column := range t.Columns {
		rows[0].Cells = append(rows[0].Cells, column.Title)
	}
	for _, row := range t.Rows {
		cells := make([]string, len(row.Cells))
		for i, cell := range row.Cells {
			cells[i] = flat(cell)
		}
		row.Cells = cells
		rows = append(rows, row)
	}
	widths, room := s.fit(indent, t.Columns, rows)
	for _, row := range rows {
		cells := make([]string, len(row.Cells))
		for i, cell := range row.Cells {
			cells[i] = pad(ansi.Truncate(cell, widths[i], "…"), widths[i], t.Columns[i].Numeric)
		}
		line := strings.Join(cells, gutter)
		if bar := s.bar(row.Bar, room); bar != "" {
			s.WriteString(indent + s.paint(line, row.Tone) + gutter + bar + "\n")
		} else {
			s.WriteString(indent + s.paint(strings.TrimRight(line, " "), row.Tone) + "\n")
		}
	}
}

// fit returns the width of each column, and that left for bars.
func (s *screen) fit(indent string, columns []Column, rows []Row) (widths []int, bar int) {
	widths = make([]int, len(columns))
	for _, row := range rows {
		for i, cell := range row.Cells {
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
		if len(row.Bar) > 0 {
			bar = barWidth
		}
	}
	for i, column := range columns[:len(columns)-1] {
		if column.Elastic {
			widths[i] = min(widths[i], maxElastic)
		}
	}
	if s.Width == 0 {
		return widths, bar
	}
	spare := s.Width - len(indent) - len(gutter)*len(columns)
	for _, width := range widths {
		spare -= width
	}
	for i, column := range columns {
		if column.Elastic {
			cut := max(min(bar/2-spare, widths[i]-minElastic), 0)
			widths[i], spare = widths[i]-cut, spare+cut
		}
	}
	return widths, max(min(bar, spare), 0)
}

// bar draws segments. They differ in shade as well as colour, and none that is
// above zero vanishes.
func (s *screen) bar(segments []Segment, width int) string {
	var bar strings.Builder
	var sum float64
	drawn := 0
	for _, segment := range segments {
		if segment.Share <= 0 || width == 0 {
			continue
		}
		sum += segment.Share
		cells := max(int(math.Round(sum*float64(width)))-drawn, 1)
		block := map[Tone]string{Bad: "▓", Warn: "▒", Muted: "░"}[segment.Tone]
		if block == "" {
			block = "█"
		}
		bar.WriteString(s.paint(strings.Repeat(block, cells), segment.Tone))
		drawn += cells
	}
	return bar.String()
}

func (s *screen) paint(text string, tone Tone) string {
	if !s.Color || tone == Plain {
		return text
	}
	return "\x1b[" + sgr[tone] + "m" + text + "\x1b[0m"
}

func pad(text string, width int, right bool) string {
	space := strings.Repeat(" ", max(width-ansi.StringWidth(text), 0))
	if right {
		return space + text
	}
	return text + space
}
