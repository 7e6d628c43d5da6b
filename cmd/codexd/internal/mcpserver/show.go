package mcpserver

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/redact"
	"github.com/codexd/codexd/cmd/codexd/internal/dialog"
)

const showHelp = `Read one Codex session a page at a time: its prompts, replies and commands, with the output of those that failed.`

const (
	// partBytes bounds an entry. Longer text goes on in the next.
	partBytes = 2 << 10
	// lead is how many entries before a position a page starts.
	lead = 2
)

type showArgs struct {
	Session  string `json:"session" jsonschema:"a session's id, its start or end, its name, or last"`
	Position string `json:"position,omitempty" jsonschema:"a hit's position, to start just before it; an offset overrides it"`
	Paging
}

type showResult struct {
	Session session `json:"session"`
	Offset  int     `json:"offset" jsonschema:"that of the first entry here"`
	Total   int     `json:"total" jsonschema:"the entries in the session"`
	Entries []entry `json:"entries"`
	Page
}

type entry struct {
	Role       dialog.Role     `json:"role" jsonschema:"prompt, brief (from another agent), reply, command, or summary (of compacted context)"`
	Text       string          `json:"text"`
	Continued  bool            `json:"continued,omitempty" jsonschema:"this is more of the previous entry's text"`
	Outcome    adapter.Outcome `json:"outcome,omitempty" jsonschema:"how a command ended"`
	Time       *time.Time      `json:"time,omitempty"`
	Inherited  bool            `json:"inherited,omitempty" jsonschema:"context from an ancestor or a compaction, not work done here"`
	RolledBack bool            `json:"rolled_back,omitempty" jsonschema:"the user undid this turn"`

	position string
}

func (c call) show(args showArgs) (result showResult, err error) {
	transcript, err := c.client.Transcript(c.ctx, args.Session)
	if err != nil {
		return result, err
	}
	entries := entriesOf(transcript)
	offset, limit := args.bounds(maxLimit)
	if args.Position != "" && offset == 0 {
		at := slices.IndexFunc(entries, func(e entry) bool { return e.position == args.Position })
		if at < 0 {
			return result, errors.New("the session has no such position; leave it out to read from the start")
		}
		offset = max(0, at-min(lead, limit-1))
	}
	result = showResult{Session: *sessionOf(transcript.Session), Offset: offset, Total: len(entries)}
	result.Entries, result.Page = page(c, from(entries, offset), offset, limit, func(e entry) *entry { return &e })
	return result, nil
}

func entriesOf(t adapter.Transcript) (entries []entry) {
	for _, e := range dialog.Of(t) {
		part := entry{
			Role: e.Role, Outcome: e.Outcome, Time: e.Time.OrNil(), Inherited: e.Inherited, RolledBack: e.RolledBack,
			position: position(e.File, e.Line),
		}
		for rest := redact.Text(e.Text); rest != ""; part.Continued = true {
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
