package mcpserver

import (
	"strings"
	"time"
	"unicode"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
)

const sessionsHelp = `List the user's Codex sessions, newest first, with their subjects and counts of their own work.`

type sessionsArgs struct {
	Sort index.Order `json:"sort,omitempty" jsonschema:"recent (the default), tokens, errors or duration"`
	All  bool        `json:"all,omitempty" jsonschema:"add subagents, reviewers and guardians"`
	Filters
	Paging
}

type sessionsResult struct {
	Sessions []session `json:"sessions"`
	Page
}

type session struct {
	ID           string     `json:"id"`
	Name         string     `json:"name,omitempty"`
	Subject      string     `json:"subject,omitempty" jsonschema:"the start of its first prompt"`
	Source       string     `json:"source,omitempty"`
	Cwd          string     `json:"cwd,omitempty"`
	Repo         string     `json:"repo,omitempty"`
	Branch       string     `json:"branch,omitempty"`
	ParentID     string     `json:"parent_id,omitempty"`
	ForkedFromID string     `json:"forked_from_id,omitempty"`
	Archived     bool       `json:"archived,omitempty"`
	StartedAt    *time.Time `json:"started_at,omitempty"`
	EndedAt      *time.Time `json:"ended_at,omitempty"`
	HumanTurns   int        `json:"human_turns"`
	ToolCalls    int        `json:"tool_calls"`
	ToolErrors   int        `json:"tool_errors"`
	OwnTokens    *int64     `json:"own_tokens,omitempty"`
}

func (c call) sessions(args sessionsArgs) (result sessionsResult, err error) {
	offset, limit := args.bounds(defaultLimit)
	listing := index.Listing{All: args.All, Sort: args.Sort, Limit: offset + limit + 1}
	if listing.Filter, err = c.filter(args.Filters); err != nil {
		return result, err
	}
	rows, err := c.client.Sessions(c.ctx, listing)
	result.Sessions, result.Page = page(c, from(rows, offset), offset, limit, sessionOf)
	return result, err
}

func sessionOf(s adapter.Session) *session {
	return &session{
		ID: label(s.ID), Name: label(s.Name), Subject: subject(string(s.Subject)), Source: label(s.Source),
		Cwd: label(s.Cwd), Repo: label(s.Repo), Branch: label(s.Branch),
		ParentID: label(s.ParentID), ForkedFromID: label(s.ForkedFromID), Archived: s.Archived,
		StartedAt: s.StartedAt, EndedAt: s.EndedAt,
		HumanTurns: s.HumanTurns, ToolCalls: s.ToolCalls, ToolErrors: s.ToolErrors, OwnTokens: s.OwnTokens,
	}
}

// subject masks a stored subject. One that was cut loses its last word, which
// may be too little of a secret to be recognised.
func subject(text string) string {
	if kept, cut := strings.CutSuffix(text, "…"); cut {
		text = strings.TrimRightFunc(kept, func(r rune) bool { return r <= unicode.MaxASCII && !unicode.IsSpace(r) }) + "…"
	}
	return label(text)
}
