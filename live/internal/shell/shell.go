// Package shell tells from its text what a command does. It goes by the names
// of well-known programs, and takes any other to change nothing.
package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Effect is a set of things that a command does.
type Effect uint8

// The effects.
const (
	Checks  Effect = 1 << iota // it tests, builds or lints, after any edit that it makes
	Edits                      // it rewrites the text of files
	Changes                    // it edits, or moves, removes or installs something
	Waits                      // it sleeps, so it is meant to be repeated
)

// Has reports whether e includes effect.
func (e Effect) Has(effect Effect) bool { return e&effect != 0 }

// Classify returns the effects of a command line, which may be cut short or be
// written for another shell.
func Classify(command string) Effect {
	if command == "" {
		return 0
	}
	file, err := syntax.NewParser(syntax.RecoverErrors(4)).Parse(strings.NewReader(command), "")
	if err != nil {
		return classifyLoosely(command)
	}
	var all Effect
	syntax.Walk(file, func(node syntax.Node) bool {
		if stmt, ok := node.(*syntax.Stmt); ok {
			all = all.then(statement(stmt))
		}
		return true
	})
	return all
}

// then returns the effect of running next after e.
func (e Effect) then(next Effect) Effect {
	if next.Has(Edits) {
		return e&^Checks | next | Changes
	}
	return e | next
}

// classifyLoosely reads the first line as plain words.
func classifyLoosely(command string) Effect {
	line, _, _ := strings.Cut(command, "\n")
	var all Effect
	for part := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(";|&", r) }) {
		words := strings.Fields(part)
		effect := program(words)
		if i := slices.IndexFunc(words, func(w string) bool { return w == ">" || w == ">>" }); i > 0 && i+1 < len(words) {
			effect |= redirect(effect, words[i+1])
		}
		all = all.then(effect)
	}
	return all
}

func statement(stmt *syntax.Stmt) Effect {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok {
		return 0
	}
	words := make([]string, len(call.Args))
	for i, arg := range call.Args {
		words[i] = literal(arg.Parts)
	}
	effect := program(words)
	for _, r := range stmt.Redirs {
		if (r.Op == syntax.RdrOut || r.Op == syntax.AppOut) && r.N == nil && r.Word != nil {
			effect |= redirect(effect, literal(r.Word.Parts))
		}
	}
	return effect
}

// redirect returns the effect of sending a program's output to target.
func redirect(program Effect, target string) Effect {
	if program.Has(Checks) || isScratch(target) {
		return 0
	}
	return Edits
}

// isScratch reports whether writing to a file leaves the project as it was.
func isScratch(file string) bool {
	return file == "" || strings.HasPrefix(file, "/dev/") || strings.HasPrefix(file, "/tmp/") ||
		slices.Contains([]string{".log", ".out"}, path.Ext(file))
}

// literal returns a word without its quotes and expansions.
func literal(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(literal(part.Parts))
		}
	}
	return text.String()
}
