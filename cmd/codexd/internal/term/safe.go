package term

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// isActive reports whether a terminal would act on r rather than show it.
func isActive(r rune) bool { return unicode.IsControl(r) || setsDirection(r) }

func setsDirection(r rune) bool { return r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r) }

// Text makes text safe to show, keeping its lines and tabs. Escape sequences go
// whole, as do carriage returns and marks of direction. Any other control
// character becomes U+FFFD.
func Text(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\t', !isActive(r):
			return r
		case r == '\r', setsDirection(r):
			return -1
		}
		return unicode.ReplacementChar
	}, withoutSequences(text))
}

// withoutSequences takes a line at a time, so that a sequence which never ends,
// as in an excerpt, hides no more than the rest of its line.
func withoutSequences(text string) string {
	if !strings.ContainsRune(text, ansi.ESC) {
		return text
	}
	lines := strings.Split(strings.ToValidUTF8(text, "\uFFFD"), "\n")
	for i, line := range lines {
		lines[i] = ansi.Strip(line)
	}
	return strings.Join(lines, "\n")
}

// Line makes text safe to show on one line, with one space between words.
func Line(text string) string { return Text(strings.Join(strings.Fields(withoutSequences(text)), " ")) }

// Flat makes text safe to show on one line, and keeps its spacing.
func Flat(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(Text(text), "\n", " "), "\t", " ")
}
