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
	lower, rank := strings.ToLower(line), silent
	if strings.HasPrefix(lower, "warn") || strings.Contains(lower, "warning:") || isPassedTest(line) {
		return silent
	}
	for _, word := range []string{"error", "exception", "fatal", "panic", "panicked", "fail", "failed", "failure"} {
		before, after, found := strings.Cut(lower, word)
		switch {
		case !found, after != "" && (unicode.IsLetter(rune(after[0])) || after[0] == '_'), strings.HasSuffix(before, " 0 "):
		case word[0] != 'f' || word == "fatal":
			if labels(before, after) {
				return diagnoses
			}
			rank = max(rank, mentions)
		case strings.Contains(line, "FAIL"):
			rank = states
		default:
			rank = max(rank, mentions)
		}
	}
	if rank == silent && slices.ContainsFunc(troubles, func(phrase string) bool { return strings.Contains(lower, phrase) }) {
		return mentions
	}
	return rank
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

// At returns the line that holds a position of output. If that is part of
// PowerShell's description of an error, it returns the error's message instead.
func At(output string, position int) string {
	start := strings.LastIndexByte(output[:position], '\n') + 1
	line, _, _ := strings.Cut(output[start:], "\n")
	if line = strings.TrimSpace(line); !strings.HasPrefix(line, "+ CategoryInfo ") && !strings.HasPrefix(line, "+ FullyQualifiedErrorId ") {
		return line
	}
	if at := strings.LastIndex(output[:start], "+ CategoryInfo "); at >= 0 && line[2] == 'F' {
		start = at
	}
	if message := powerShellMessage(output[:start]); message != "" {
		if at := strings.LastIndex(message, " : "); at >= 0 && strings.Contains(line, "WriteErrorException") {
			return message[at+len(" : "):] // what comes before is the whole script
		}
		return message
	}
	return line
}

// powerShellMessage returns the message of the error whose category follows
// text. A parser's message comes last; any other is followed by the place and by
// lines of source that start with a plus. Long messages wrap, even inside a word.
func powerShellMessage(text string) string {
	const longestRecord, narrowestConsole = 2000, 79
	lines := strings.Split(strings.ReplaceAll(strings.TrimSpace(text[max(0, len(text)-longestRecord):]), "\r", ""), "\n")
	end := len(lines)
	for end > 0 && strings.HasPrefix(lines[end-1], "+ ") {
		end--
	}
	for quoted := end < len(lines); quoted && end > 1; end-- { // the place may wrap too
		quoted = len(lines[end-2]) >= narrowestConsole && strings.HasPrefix(lines[end-2], "At ")
	}
	start := max(0, end-1)
	for start > 0 && len(lines[start-1]) >= narrowestConsole && !namesSource(lines[start]) && !strings.HasPrefix(lines[start-1], "+ ") {
		start--
	}
	for i := start; i >= max(0, end-4) && end < len(lines) && i < end; i-- {
		if namesSource(lines[i]) {
			start = i
			break
		}
	}
	return strings.TrimSpace(strings.Join(lines[start:end], ""))
}

// namesSource reports whether a line starts as "Get-Content : " does.
func namesSource(line string) bool {
	source, _, found := strings.Cut(line, " : ")
	return found && source != "" && !strings.Contains(source, " ")
}
