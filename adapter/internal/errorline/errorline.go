// Package errorline finds the line of a failed command's output that names the
// error.
package errorline

import (
	"slices"
	"strings"
	"unicode"
)

// ScriptError is the line after which Codex reports what a script threw.
const ScriptError = "Script error:"

// How plainly a line reports an error.
const (
	silent    = iota
	mentions  // it has a word such as "cannot"
	states    // it says that something failed
	diagnoses // it has the form of an error message
)

// Find returns the line of output that says most about a failure: what a script
// threw, PowerShell's first error, the exception that ends a Python traceback,
// the first line that most plainly reports an error, or else the last line.
// output has no colour codes.
func Find(output string) string {
	if _, thrown, found := strings.Cut(output, ScriptError); found && strings.TrimSpace(thrown) != "" {
		line, _, _ := strings.Cut(strings.TrimSpace(thrown), "\n")
		return strings.TrimSpace(line)
	}
	if at := strings.Index(output, "+ CategoryInfo "); at >= 0 {
		return At(output, at)
	}
	if at := strings.LastIndex(output, "Traceback (most recent call last)"); at >= 0 {
		if line := exception(output[at:]); line != "" {
			return line
		}
	}
	best, bestRank := "", silent
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if !strings.ContainsFunc(line, unicode.IsLetter) || isHeading(line) {
			continue
		}
		if rank := rankOf(line); rank == diagnoses {
			return line
		} else if rank > bestRank || bestRank == silent {
			best, bestRank = line, rank
		}
	}
	return best
}

// exception returns the first line after a traceback's indented frames.
func exception(traceback string) string {
	for _, line := range strings.Split(traceback, "\n")[1:] {
		if line != "" && unicode.IsLetter(rune(line[0])) {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

// isHeading reports whether a line only announces an error that another gives.
func isHeading(line string) bool {
	switch strings.Trim(line, "=-⎯ ") {
	case "Script failed", ScriptError, "FAILURES", "ERRORS", "FAIL", "Failures:", "failures:":
		return true
	}
	return strings.HasPrefix(line, "___")
}

func rankOf(line string) int {
	const longestMessage = 600 // a longer line is data
	if len(line) > longestMessage {
		return silent
	}
	if strings.HasPrefix(line, "E   ") { // pytest
		return diagnoses
	}
	lower := strings.ToLower(line)
	if strings.HasPrefix(lower, "warn") || strings.Contains(lower, "warning:") || isPassedTest(line) {
		return silent
	}
	rank := silent
	for _, word := range []string{"error", "exception", "fatal", "panic", "panicked"} {
		if before, after, found := cutWord(lower, word); found && labels(before, after) {
			return diagnoses
		} else if found {
			rank = mentions
		}
	}
	for _, word := range []string{"fail", "failed", "failure"} {
		if _, _, found := cutWord(lower, word); found && strings.Contains(line, "FAIL") {
			return states
		} else if found {
			rank = mentions
		}
	}
	if slices.ContainsFunc(troubles, func(phrase string) bool { return strings.Contains(lower, phrase) }) {
		return mentions
	}
	return rank
}

// cutWord cuts a line at word, unless that only starts a longer name or is
// counted as none, as in "0 failed".
func cutWord(line, word string) (before, after string, found bool) {
	before, after, found = strings.Cut(line, word)
	goesOn := after != "" && (unicode.IsLetter(rune(after[0])) || after[0] == '_')
	return before, after, found && !goesOn && !strings.HasSuffix(before, " 0 ")
}

var troubles = []string{
	"cannot", "can't", "could not", "unable", "denied", "rejected", "refused", "not found", "no such", "undefined",
	"unsupported", "timed out", "not permitted",
}

func isPassedTest(line string) bool {
	return strings.Contains(line, " PASSED") || strings.HasSuffix(line, "... ok") || strings.HasPrefix(line, "✓") ||
		strings.HasPrefix(line, "--- PASS") || strings.HasPrefix(line, "=== RUN")
}

// labels reports whether the word between before and after labels a message, as
// in "TypeError: …", "error[E0308]: …" and "a.ts(3,1): error TS2322: …".
func labels(before, after string) bool {
	if strings.HasPrefix(before, "except ") { // Python source
		return false
	}
	return strings.HasPrefix(after, ": ") || strings.HasPrefix(after, "[e") || strings.HasPrefix(after, " [err") ||
		strings.HasPrefix(after, " ") && (before == "" || strings.HasSuffix(before, ": ") || strings.HasSuffix(before, " - "))
}
