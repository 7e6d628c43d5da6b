package live

import (
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize/english"

	"github.com/codexd/codexd/adapter/redact"
)

// oneLine turns each run of spaces, control characters and marks that change
// the direction of text into one space.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " ")
}

// clip returns text as one line of at most n characters. Secrets are masked
// first, as half of one would no longer be recognised.
func clip(text string, n int) string {
	runes := []rune(oneLine(redact.Text(text)))
	if len(runes) > n {
		return string(runes[:n-1]) + "…"
	}
	return string(runes)
}

// quote sets a command apart in a claim.
func quote(label string) string { return "`" + clip(label, 120) + "`" }

// inWords returns d in the largest unit that it holds at least twice.
func inWords(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d >= 2*day:
		return english.Plural(int(d.Round(day)/day), "day", "")
	case d >= 2*time.Hour:
		return english.Plural(int(d.Round(time.Hour).Hours()), "hour", "")
	case d >= 2*time.Minute:
		return english.Plural(int(d.Round(time.Minute).Minutes()), "minute", "")
	}
	return english.Plural(int(d.Round(time.Second).Seconds()), "second", "")
}
