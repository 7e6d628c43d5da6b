// Package wording puts figures and session text into short, readable words.
package wording

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/codexd/codexd/adapter"
)

// Unknown stands for a figure that was not recorded.
const Unknown = "–"

// lineLength is how many characters [Line] keeps.
const lineLength = 200

// Line returns the start of text on one line.
func Line(text string) string {
	var line []rune
	for word := range strings.FieldsFuncSeq(text, unicode.IsSpace) {
		if len(line) > 0 {
			line = append(line, ' ')
		}
		if line = append(line, []rune(word)...); len(line) > lineLength {
			return string(line[:lineLength]) + "…"
		}
	}
	return string(line)
}

// Call returns a call's command, or else its name with its files or its input,
// on one line.
func Call(c *adapter.Call) string {
	return Line(cmp.Or(c.Command, c.Name+" "+cmp.Or(strings.Join(c.Files, ", "), c.Input)))
}

// Number returns n with its thousands set apart.
func Number[N int | int64](n N) string { return humanize.Comma(int64(n)) }

// Known returns *n as a [Number], or [Unknown].
func Known[N int | int64](n *N) string {
	if n == nil {
		return Unknown
	}
	return Number(*n)
}

// Count returns n and a noun that agrees with it.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Percent returns a share of 1 as a percentage, or [Unknown].
func Percent(share *float64) string {
	switch {
	case share == nil:
		return Unknown
	case *share > 0 && *share < 0.01:
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", *share*100)
}

// Duration returns milliseconds in their two largest units, or [Unknown].
func Duration(ms *int64) string {
	if ms == nil {
		return Unknown
	}
	seconds := *ms / 1000
	switch d := time.Duration(*ms) * time.Millisecond; {
	case d < time.Second:
		return fmt.Sprintf("%dms", *ms)
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", d.Seconds())
	case d < time.Hour:
		return fmt.Sprintf("%dm %02ds", seconds/60, seconds%60)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh %02dm", seconds/3600, seconds/60%60)
	}
	return fmt.Sprintf("%dd %dh", seconds/86400, seconds/3600%24)
}

// Time returns t to the minute in the given zone, or [Unknown].
func Time(t *time.Time, zone *time.Location) string {
	if t == nil {
		return Unknown
	}
	return t.In(zone).Format("2006-01-02 15:04 MST")
}

// List joins clauses into one.
func List(clauses []string) string { return strings.Join(clauses, ", and ") }
