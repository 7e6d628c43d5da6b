package term

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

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

// Age is [Ago] for a narrow column.
func Age(t *time.Time, now time.Time) string {
	return strings.NewReplacer(" ago", "", "minutes", "min", "minute", "min").Replace(Ago(t, now))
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

// ShellWord returns text as one word of a command that a person may paste.
func ShellWord(text string) string {
	quoted, err := syntax.Quote(text, syntax.LangBash)
	if err != nil {
		return "''" // it holds a NUL, which no argument can
	}
	return quoted
}
