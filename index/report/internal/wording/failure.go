package wording

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

var (
	colour  = lazy(`\x1b\[[0-9;]*[A-Za-z]`)
	trouble = lazy(`(?i)(?:error|exception)\b|\b(?:fail(?:ed|ure|s)?|fatal|panic(?:ked)?|cannot|can't|could not|unable|` +
		`denied|rejected|refused|not found|no such|undefined|unsupported|timed out)\b`)
	// A heading announces an error that a later line gives.
	heading = lazy(`^(?:Script (?:failed|error:)|=+ (?:FAILURES|ERRORS) =+|FAIL)$`)
	// What varies between two reports of one fault, in the order it is replaced.
	quoted = lazy(`"[^"]*"|\B'[^']*'\B|` + "`[^`]*`" + `|‘[^’]*’`)
	path   = lazy(`(?:[A-Za-z]:)?[\w.~@-]*(?:[/\\][\w.@+-]+)+/?|\b[\w-]+\.[a-z]{1,4}:\d+`)
	id     = lazy(`\b(?:0x[0-9a-fA-F]+|[0-9a-f]{7,}(?:-[0-9a-f]{4,})*)\b`)
	number = lazy(`\d+(?:[.:]\d+)*`)
)

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// ErrorLine returns the line of a failed call's output that says most about
// the failure: the first that names trouble, or else the last. A Python
// traceback quotes source before it names its error, so there it is the last.
func ErrorLine(output string) string {
	traceback := strings.Contains(output, "Traceback (most recent call last)")
	var last string
	for line := range strings.Lines(colour().ReplaceAllString(output, "")) {
		line = Line(line)
		if !strings.ContainsFunc(line, unicode.IsLetter) || heading().MatchString(line) {
			continue
		}
		if !traceback && trouble().MatchString(line) {
			return line
		}
		last = line
	}
	return last
}

// Normalise takes out of a message what varies from one occurrence to the next.
func Normalise(message string) string {
	message = quoted().ReplaceAllString(message, "<text>")
	message = path().ReplaceAllString(message, "<path>")
	message = id().ReplaceAllString(message, "<n>")
	message = number().ReplaceAllString(message, "<n>")
	return strings.ReplaceAll(message, "<path>:<n>", "<path>")
}
