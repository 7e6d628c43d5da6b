package mcpserver

import (
	"time"

	"github.com/codexd/codexd/adapter/redact"
	"github.com/codexd/codexd/cmd/codexd/internal/dialog"
	"github.com/codexd/codexd/search"
)

const searchHelp = `Search the user's past Codex sessions: their prompts or, with "in", the assistant's replies and the commands run.
All words must match, in any order, case and inflection, so give a few distinctive ones. "a phrase", -word and prefix* work.`

// excerptBytes bounds a hit's text.
const excerptBytes = 700

type searchArgs struct {
	Query   string       `json:"query" jsonschema:"the words to find; empty lists the newest"`
	In      search.In    `json:"in,omitempty" jsonschema:"prompts (the default), replies, commands or all"`
	Sort    search.Order `json:"sort,omitempty" jsonschema:"relevance (the default) or recent"`
	Session string       `json:"session,omitempty" jsonschema:"only this session"`
	Filters
	Paging
}

type searchResult struct {
	Hits []hit `json:"hits"`
	Page
}

type hit struct {
	SessionID   string      `json:"session_id"`
	SessionName string      `json:"session_name,omitempty"`
	Position    string      `json:"position" jsonschema:"give this to show, to read the conversation there"`
	Role        search.Role `json:"role" jsonschema:"prompt, reply or command"`
	Text        string      `json:"text" jsonschema:"the text, or the part around the match; … marks a cut"`
	Time        *time.Time  `json:"time,omitempty"`
	Cwd         string      `json:"cwd,omitempty"`
	Inherited   bool        `json:"inherited,omitempty" jsonschema:"typed in an ancestor of this session"`
	RolledBack  bool        `json:"rolled_back,omitempty" jsonschema:"the user undid this turn"`
}

func (c call) search(args searchArgs) (result searchResult, err error) {
	q := search.Query{Text: args.Query, In: args.In, Sort: args.Sort}
	if q.Filter, err = c.filter(args.Filters); err != nil {
		return result, err
	}
	offset, limit := args.bounds(defaultLimit)
	q.Session, q.Offset, q.Limit = args.Session, offset, limit+1
	found, err := c.client.Search(c.ctx, q)
	for _, note := range found.Notes {
		c.note(note)
	}
	result.Hits, result.Page = page(c, found.Hits, offset, limit, hitOf)
	return result, err
}

func hitOf(h search.Hit) *hit {
	if h.SourceMissing { // the session is on disk, but this turn is not
		return nil
	}
	word := ""
	if len(h.Highlights) > 0 {
		word = h.Snippet[h.Highlights[0][0]:h.Highlights[0][1]]
	}
	return &hit{
		SessionID: label(h.SessionID), SessionName: label(h.SessionName), Position: position(h.File, h.Line), Role: h.Role,
		// The snippet is not used, since it may hold a part of a secret.
		Text: dialog.Excerpt(redact.Text(h.Text), word, excerptBytes),
		Time: h.Time, Cwd: label(h.Cwd), Inherited: h.Inherited, RolledBack: h.RolledBack,
	}
}
