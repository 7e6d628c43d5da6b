// Package dialog reduces a transcript to what was said and run, for readers
// with little room: the picker's preview, and an agent.
package dialog

import (
	"strings"
	"unicode/utf8"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/action"
)

// Role says what an entry is.
type Role string

// The roles.
const (
	Prompt  Role = "prompt" // a person's turn, `!` command, goal or /review instructions
	Brief   Role = "brief"  // another agent's
	Reply   Role = "reply"
	Command Role = "command" // a call, with its output if it failed
	Summary Role = "summary" // what a compaction left
)

// An Entry is one thing said or run.
type Entry struct {
	Role     Role
	Text     string
	Question string          // what the agent had asked, if this prompt answers it
	Outcome  adapter.Outcome // of a command
	// Failed is true for a command's error, unless that is benign.
	Failed bool

	Time       adapter.Instant
	File       string
	Line       int
	Inherited  bool
	RolledBack bool
}

// Of returns a transcript's entries in order, inherited ones too. It leaves out
// injected text, polls, and what a compaction repeats.
func Of(t adapter.Transcript) []Entry {
	var entries []Entry
	said := map[string]bool{}
	for _, span := range action.Fold(t.WithContext()) {
		text := action.Said(span)
		if text == "" || span.Inherited == adapter.FromCompaction && said[text] {
			continue
		}
		entry := Entry{
			Role: roleOf(span), Text: text, Time: span.Start, File: span.File, Line: span.Line,
			Inherited: adapter.IsInherited(span), RolledBack: span.RolledBack,
		}
		if call := span.Call; call != nil {
			entry.Outcome, entry.Failed = call.Outcome, call.Outcome.IsError() && !call.Benign
		}
		if span.Prompt != nil {
			entry.Question = span.Prompt.Question
		}
		if adapter.IsAsk(span) {
			said[text] = true
		}
		entries = append(entries, entry)
	}
	return entries
}

func roleOf(span adapter.Span) Role {
	switch {
	case span.Call != nil:
		return Command
	case span.Type == adapter.TypeReply:
		return Reply
	case span.Type == adapter.TypeCompaction:
		return Summary
	case span.Prompt.Actor == adapter.ActorAgent:
		return Brief
	}
	return Prompt
}

// Excerpt returns about size bytes of text, from a little before the first
// place where word stands, or else from its start. A cut is marked.
func Excerpt(text, word string, size int) string {
	if len(text) <= size {
		return text
	}
	start := min(max(0, strings.Index(text, word)-size/4), len(text)-size)
	head, rest := Split(text, start)
	excerpt, tail := Split(rest, size+start-len(head))
	if head != "" {
		excerpt = "…" + excerpt
	}
	if tail != "" {
		excerpt += "…"
	}
	return excerpt
}

// Split cuts text between characters, after at most size bytes.
func Split(text string, size int) (head, tail string) {
	if len(text) <= size {
		return text, ""
	}
	for least := max(0, size-utf8.UTFMax+1); size > least && !utf8.RuneStart(text[size]); {
		size--
	}
	return text[:size], text[size:]
}
