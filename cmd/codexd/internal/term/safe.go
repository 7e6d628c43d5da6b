package term

import (
	"strings"
	"unicode"

	"github.com/codexd/codexd/adapter"
)

// isActive reports whether a terminal would act on r rather than show it.
func isActive(r rune) bool { return unicode.IsControl(r) || setsDirection(r) }

func setsDirection(r rune) bool { return r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r) }

// Text makes text safe to show, keeping its lines and tabs. Whole escape sequences
// go, as do carriage returns and marks of direction. Any other control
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
	}, adapter.StripColours(text))
}

// Line makes text safe to show on one line, with one space between words.
func Line(text string) string {
	return Text(strings.Join(strings.Fields(adapter.StripColours(text)), " "))
}

// Flat makes text safe to show on one line, and keeps its spacing.
func Flat(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(Text(text), "\n", " "), "\t", " ")
}
