package adapter

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// Cause is the kind of reason for which a call failed. It is empty for a call
// that did not fail, or whose reason is none of these.
type Cause string

// The causes.
const (
	CauseMissingCommand Cause = "missing_command"
	CauseMissingModule  Cause = "missing_module"
	CauseMissingFile    Cause = "missing_file"
	CauseSandbox        Cause = "sandbox"        // Codex's sandbox or policy denied it
	CausePermission     Cause = "permission"     // the system denied it, perhaps because of the sandbox
	CauseCredentials    Cause = "credentials"    // a login, key or password was missing or refused
	CauseNetwork        Cause = "network"        // another host could not be reached
	CauseUsage          Cause = "usage"          // a bad option or pattern
	CauseSyntax         Cause = "syntax"         // the shell could not parse the command
	CausePatchMismatch  Cause = "patch_mismatch" // a patch was malformed or did not fit its file
	CauseTimeout        Cause = "timeout"
	CauseDeclined       Cause = "declined" // the person or a reviewer said no
)

// scriptError is the line after which Codex reports what a script threw.
const scriptError = "Script error:"

var (
	trouble = lazy(`(?i)(?:error|exception)\b|\b(?:fail(?:ed|ure|s)?|fatal|panic(?:ked)?|cannot|can't|could not|unable|` +
		`denied|rejected|refused|not found|no such|undefined|unsupported|timed out)\b`)
	// A heading announces an error that a later line gives.
	heading = lazy(`^(?:Script (?:failed|error:)|=+ (?:FAILURES|ERRORS) =+|FAIL)$`)
)

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Threw reports whether c is a script that ended in an error of its own, which
// its nested calls do not show.
func (c *Call) Threw() bool { return c.Script && strings.Contains(c.Output, scriptError) }

// ErrorLine returns the line of a failed call's output that says most about
// the failure: what a script threw, the first that names trouble, or else the
// last. A Python traceback quotes source before it names its error, so there it
// is the last.
func (c *Call) ErrorLine() string {
	traceback := strings.Contains(c.Output, "Traceback (most recent call last)")
	last, thrown := "", false
	for line := range strings.Lines(StripColours(c.Output)) {
		line = strings.TrimSpace(line)
		thrown = thrown || line == scriptError
		if !strings.ContainsFunc(line, unicode.IsLetter) || heading().MatchString(line) {
			continue
		}
		if !traceback && (thrown || trouble().MatchString(line)) {
			return line
		}
		last = line
	}
	return last
}
