package outcome

import (
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// lookups exit with 1 to say "nothing found" or "they differ".
var lookups = []string{"rg", "grep", "egrep", "fgrep", "diff", "cmp", "test", "[", "which", "pgrep", "findstr"}

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// IsBenign reports whether a command's exit only means that a search found
// nothing or that files differ. When in doubt it is not.
func IsBenign(command string, exitCode *int64, output string) bool {
	if exitCode == nil || *exitCode != 1 {
		return false
	}
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	script, err := parser.Parse(strings.NewReader(command), "")
	if err != nil || len(script.Stmts) == 0 {
		return false
	}
	return endsInLookup(script.Stmts[len(script.Stmts)-1], strings.TrimSpace(output))
}

func endsInLookup(statement *syntax.Stmt, output string) bool {
	silent := output == ""
	if statement.Negated {
		return false
	}
	switch command := statement.Cmd.(type) {
	case *syntax.TestClause:
		return true
	case *syntax.CallExpr:
		return isLookup(words(command))
	case *syntax.BinaryCmd:
		left, right := endsInLookup(command.X, output), endsInLookup(command.Y, output)
		switch command.Op {
		case syntax.AndStmt: // the exit may be the left side's, which would have said why
			return right && (silent || left || isCd(command.X) && !strings.Contains(output, "cd: ")) || left && silent
		case syntax.Pipe, syntax.PipeAll: // PowerShell and pipefail pass on the left side's
			return right || left && silent
		}
		return right
	}
	return false
}

func isLookup(words []string) bool {
	if len(words) == 0 {
		return false
	}
	program := programName(words[0])
	if len(words) > 1 && slices.Contains([]string{"git grep", "git diff", "command -v"}, program+" "+words[1]) {
		return !slices.Contains(words, "--check")
	}
	return slices.Contains(lookups, program)
}

func isCd(statement *syntax.Stmt) bool {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && call.Args[0].Lit() == "cd"
}

func words(call *syntax.CallExpr) []string {
	literals := make([]string, len(call.Args))
	for i, word := range call.Args {
		literals[i] = word.Lit()
	}
	return literals
}
