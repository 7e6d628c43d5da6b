package mcpserver

import (
	"fmt"
	"strings"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/redact"
	"github.com/codexd/codexd/cmd/codexd/internal/dialog"
)

const showHelp = `Read one Codex session a page at a time: its prompts, replies and commands, with the output of those that failed.
It starts at the beginning, at a position or, with from_end, at the end. For an overview, call brief instead.`

const (
	// partBytes bounds an entry. Longer text goes on in the next.
	partBytes = 2 << 10
	// entriesBefore is how many entries before a position a page starts.
	entriesBefore = 2
)

type showArgs struct {
	Session  string `json:"session" jsonschema:"a session's id, its start or end, its name, or last"`
	Position string `json:"position,omitempty" jsonschema:"a position from search or blame, to start just before it; an offset overrides it"`
	FromEnd  bool   `json:"from_end,omitempty" jsonschema:"give the last page; with the offset of a reply, give the page before that reply"`
	Paging
}

type showResult struct {
	Session session `json:"session"`
	Offset  uint64  `json:"offset" jsonschema:"that of the first entry here, which is 0 at the session's start; in a long session it is no count"`
	Total   *int    `json:"total,omitempty" jsonschema:"the entries in the session; left out for a long one"`
	Entries []entry `json:"entries"`
	Page
}

type entry struct {
	Role       dialog.Role     `json:"role" jsonschema:"prompt, brief (from another agent), reply, command, or summary (of compacted context)"`
	Question   string          `json:"question,omitempty" jsonschema:"the assistant's question that this prompt answers"`
	Text       string          `json:"text"`
	Continued  bool            `json:"continued,omitempty" jsonschema:"this is more of the previous entry's text"`
	Outcome    adapter.Outcome `json:"outcome,omitempty" jsonschema:"how a command ended"`
	Time       *time.Time      `json:"time,omitempty"`
	Inherited  bool            `json:"inherited,omitempty" jsonschema:"context from an ancestor or a compaction, not work done here"`
	RolledBack bool            `json:"rolled_back,omitempty" jsonschema:"the user undid this turn"`

	file string
	line int
}

func (c call) show(args showArgs) (result showResult, err error) {
	s, err := c.client.Session(c.ctx, args.Session)
	if err != nil {
		return result, err
	}
	c.client.Hasty = true // it has just caught up
	_, limit := args.bounds(maxLimit)
	w, start, err := c.findWindow(s, args, limit)
	if err != nil {
		return result, err
	}
	if args.FromEnd && args.Position == "" {
		end := start
		start = startOfPage(w.entries, end, limit)
		limit = end - start
	}
	result = showResult{Session: *sessionOf(s), Offset: w.offsetOf(start)}
	if !w.long {
		result.Total = new(len(w.entries))
	}
	result.Entries, result.Page = page(c, from(w.entries, start), start, limit, func(e entry) *entry { return &e })
	if result.NextOffset != 0 {
		result.NextOffset = w.offsetOf(int(result.NextOffset))
	}
	return result, nil
}

// startOfPage returns the first of the entries before end that fit in a reply.
func startOfPage(entries []entry, end, limit int) int {
	start := end
	for size := 0; start > 0 && end-start < limit; start-- {
		if size += encodedSize(entries[start-1]); size > pageBytes && start < end {
			break
		}
	}
	return start
}

func entriesOf(t adapter.Transcript) (entries []entry) {
	for _, e := range dialog.Of(t) {
		part := entry{
			Role: e.Role, Question: label(e.Question), Outcome: e.Outcome, Time: e.Time.OrNil(), Inherited: e.Inherited, RolledBack: e.RolledBack,
			file: e.File, line: e.Line,
		}
		for rest := redact.Text(e.Text); rest != ""; part.Continued, part.Question = true, "" {
			part.Text, rest = dialog.Split(rest, partBytes)
			entries = append(entries, part)
		}
	}
	return entries
}

// position names a line of one of a session's files, wherever Codex moves that.
func position(file string, line int) string {
	return fmt.Sprintf("%s:%d", adapter.ShortID(strings.TrimSuffix(strings.TrimSuffix(file, ".zst"), ".jsonl")), line)
}
