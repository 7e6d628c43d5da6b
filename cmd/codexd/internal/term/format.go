package term

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/clipperhouse/displaywidth"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"mvdan.cc/sh/v3/syntax"
)

// Unknown stands where a value is not known.
const Unknown = "–"

// Ago says how long before now t was.
func Ago(t *time.Time, now time.Time) string {
	switch {
	case t == nil:
		return Unknown
	case now.Sub(*t).Abs() < time.Minute:
		return "just now"
	}
	return humanize.RelTime(*t, now, "ago", "from now")
}

// Tokens abbreviates a count that may be unknown.
func Tokens(n *int64) string {
	switch {
	case n == nil:
		return Unknown
	case *n < 1000:
		return strconv.FormatInt(*n, 10)
	}
	value, prefix := humanize.ComputeSI(float64(*n))
	return fmt.Sprintf("%.1f%s", value, strings.Replace(prefix, "G", "B", 1))
}

// Count returns n with a noun, in the plural if need be.
func Count(n int, noun string) string { return english.Plural(n, noun, "") }

// Path returns a path on one line, with ~ for the user's home.
func Path(path string) string {
	if home, err := os.UserHomeDir(); err == nil && len(home) > 1 {
		if rest, found := strings.CutPrefix(path, home); found && (rest == "" || os.IsPathSeparator(rest[0])) {
			path = "~" + rest
		}
	}
	return Line(path)
}

// Fit cuts plain text to a number of columns. A width of 0 or less cuts nothing.
func Fit(text string, width int) string {
	if width <= 0 {
		return text
	}
	return displaywidth.TruncateString(text, width, "…")
}

// Indent puts prefix before each line of text.
func Indent(text, prefix string) string {
	return prefix + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n"+prefix)
}

// A Cell is one field of a table.
type Cell struct {
	Text  string
	Style Style
	Right bool // aligned to the right
}

// Table prints rows in columns. The last is cut to the terminal's width.
func (p *Printer) Table(rows [][]Cell) {
	var widths []int
	for _, row := range rows {
		for i := range row {
			if row[i].Text = Line(row[i].Text); i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], displaywidth.String(row[i].Text))
		}
	}
	for _, row := range rows {
		used := 0
		for i, cell := range row {
			padding := strings.Repeat(" ", widths[i]-displaywidth.String(cell.Text))
			switch {
			case i == len(row)-1 && p.Width > 0:
				p.Printf("%s\n", p.Styled(cell.Style, Fit(cell.Text, max(12, p.Width-used))))
			case i == len(row)-1:
				p.Printf("%s\n", p.Styled(cell.Style, cell.Text))
			case cell.Right:
				p.Printf("%s%s  ", padding, p.Styled(cell.Style, cell.Text))
			default:
				p.Printf("%s%s  ", p.Styled(cell.Style, cell.Text), padding)
			}
			used += widths[i] + 2
		}
	}
}

// ShellWord returns text as one word of a command that a person may paste.
func ShellWord(text string) string {
	quoted, err := syntax.Quote(text, syntax.LangBash)
	if err != nil {
		return "''" // it holds a NUL, which no argument can
	}
	return quoted
}
