// Package page writes one document as terminal text, Markdown or HTML.
//
// Every string in a document is plain text, whoever wrote it. Each writer
// escapes it for its medium, so session text can never become markup or a
// terminal command.
package page

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// A Document is a titled list of sections.
type Document struct {
	Title    string
	Subtitle string
	Figures  []Fact // the headline numbers
	Sections []Section
}

// A Section shows those of its parts that are set, in this order.
type Section struct {
	Title  string
	Charts []Chart // drawn in HTML only
	Facts  []Fact
	Table  *Table
	Items  []Item
	Note   string
}

// A Fact is a label and its value, with an optional remark.
type Fact struct{ Label, Value, Remark string }

// A Tone says how something is coloured.
type Tone string

// The tones. In HTML they are class names.
const (
	Plain  Tone = ""
	Good   Tone = "good"
	Warn   Tone = "warn"
	Bad    Tone = "bad"
	Muted  Tone = "muted"
	Accent Tone = "accent"
	Second Tone = "second"
)

// An Item is an entry of a list: a short tag, a headline and lines of detail.
type Item struct {
	Tag      string
	Tone     Tone
	Headline string
	Details  []Fact
}

// A Table has a cell for each column in every row.
type Table struct {
	Columns []Column
	Rows    []Row
}

// A Column is left-aligned unless it is numeric. One that holds session text
// is elastic: a terminal cuts it to fit.
type Column struct {
	Title            string
	Numeric, Elastic bool
}

// A Row may end in a bar.
type Row struct {
	Cells []string
	Tone  Tone
	Bar   []Segment
}

// A Segment is part of a bar. The longest bar's shares add up to 1.
type Segment struct {
	Share float64
	Tone  Tone
}

// textual reports whether s has anything to show without charts.
func (s Section) textual() bool {
	return len(s.Facts) > 0 || s.Table != nil || len(s.Items) > 0 || s.Note != ""
}

// Clean removes escape sequences and control characters from text, but for
// tabs and line breaks. Those that reorder text go too.
func Clean(text string) string {
	if text = strings.ToValidUTF8(text, "\uFFFD"); strings.ContainsRune(text, ansi.ESC) {
		text = ansi.Strip(text)
	}
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, text)
}

// flat returns clean text on one line.
func flat(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(Clean(text), "\n", " "), "\t", " ")
}
