// Package cause tells from a failed call's output why it failed.
package cause

import (
	"strings"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/internal/errorline"
)

// Found is what an output says of a failure.
type Found struct {
	Cause   adapter.Cause
	Missing string
	Line    string // the line that names the error
}

// Of returns the cause of a failed call, given its output and whether it may
// have run in a sandbox.
func Of(c *adapter.Call, output string, sandboxed bool) Found {
	output = adapter.StripColours(ends(output))
	if c.Outcome == adapter.OutcomeDeclined {
		return Found{Cause: adapter.CauseDeclined, Line: errorline.Find(output)}
	}
	output += "\n"
	lower := lowerASCII(output)
	for _, sign := range signs {
		if c.Effect.Has(adapter.EffectLookup|adapter.EffectRead) && !canStopReading(sign.cause) {
			continue // the words are those of the file that it printed
		}
		at := sign.find(lower)
		if at < 0 {
			continue
		}
		found := Found{Cause: sign.cause, Line: errorline.At(output, at)}
		if sign.subject != nil {
			start := strings.LastIndexByte(output[:at], '\n') + 1
			found.Missing = sign.subject(output[start:at], output[at+len(sign.phrase):])
		}
		if found.Cause == adapter.CauseMissingFile && sign.subject == nil {
			found.Missing = quotedAfter("", found.Line) // PowerShell's message, in any language
		}
		if found.Cause == deniedWrite {
			if found.Cause = adapter.CausePermission; sandboxed {
				found.Cause = adapter.CauseSandbox
			}
		}
		return found
	}
	return Found{Line: errorline.Find(output)}
}

func canStopReading(cause adapter.Cause) bool {
	return cause != adapter.CauseCredentials && cause != adapter.CauseNetwork && cause != adapter.CauseMissingModule &&
		cause != adapter.CausePatchMismatch
}

// find returns where the sign first stands in a message, or -1.
func (s sign) find(lower string) int {
	for from := 0; ; {
		at := strings.Index(lower[from:], s.phrase)
		if at < 0 {
			return -1
		}
		at += from
		start := strings.LastIndexByte(lower[:at], '\n') + 1
		line, _, _ := strings.Cut(lower[start:], "\n")
		if isMessage(line, at-start) && (s.cause != adapter.CauseNetwork || !isLocal(line)) {
			return at
		}
		if from = start + len(line); from <= at {
			from = at + 1
		}
	}
}

// isMessage reports whether the phrase at a position of line reports an error,
// as opposed to standing in quoted source, a warning or a test's assertion.
func isMessage(line string, position int) bool {
	const longestPrefix = 500
	before := strings.TrimSpace(line[:position])
	if strings.HasPrefix(before, "+ ") {
		return strings.HasPrefix(before, "+ categoryinfo") || strings.HasPrefix(before, "+ fullyqualifiederrorid")
	}
	for _, word := range []string{"assert", "expect(", "warning:", "raise ", "except ", "print(", "echo "} {
		if strings.Contains(before, word) {
			return false
		}
	}
	return position <= longestPrefix && !strings.HasPrefix(before, "#") && !strings.HasPrefix(before, "//")
}

// isLocal reports whether a line is about this machine, where a server that
// does not answer is no want of a network.
func isLocal(line string) bool {
	return strings.Contains(line, "localhost") || strings.Contains(line, "127.0.0.1") || strings.Contains(line, "[::1]")
}

// ends bounds the text that is searched.
func ends(output string) string {
	const each = 32 << 10
	if len(output) <= 2*each {
		return output
	}
	return strings.ToValidUTF8(output[:each]+"\n"+output[len(output)-each:], "")
}

// lowerASCII is like strings.ToLower, but moves no byte.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] = b | 0x20
		}
	}
	return string(lower)
}
