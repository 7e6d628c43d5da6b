package search

import (
	"cmp"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
)

// Role says what kind of text a hit is.
type Role string

// The roles.
const (
	RolePrompt  Role = "prompt"
	roleReply   Role = "reply"
	roleCommand Role = "command"
)

// Hit is one time that something was typed, said or run.
type Hit struct {
	SessionID string `json:"session_id"`
	Role      Role   `json:"role"`
	Text      string `json:"text"`
	Snippet   string `json:"snippet"`
	// Highlights are the start and end, in bytes, of each match in Snippet.
	Highlights [][2]int         `json:"highlights"`
	Time       *time.Time       `json:"time"`
	Cwd        adapter.Optional `json:"cwd"`
	Score      float64          `json:"score"` // 0 if nothing was searched for

	Inherited       bool             `json:"inherited"`
	InheritedSource adapter.Optional `json:"inherited_source"`
	TypedIn         adapter.Optional `json:"typed_in"`
	InheritedBy     []string         `json:"inherited_by"`
	RolledBack      bool             `json:"rolled_back"`
	// SourceMissing is true if the file is gone, or no longer holds this turn.
	SourceMissing bool `json:"source_missing"`

	Home string `json:"home"`
	File string `json:"file"`
	Line int    `json:"line"`

	SessionName adapter.Optional `json:"session_name"`
	Archived    bool             `json:"archived"`
	// ResumeID is the thread to resume: the session's or, for a subagent, its root's.
	ResumeID string `json:"resume_id"`

	rank int // hits of a higher rank come first, whatever their score
}

// Result is the answer to a query.
type Result struct {
	Hits []Hit `json:"hits"`
	More bool  `json:"more"` // the limit left some out
	// Notes say how the query was read, if not as typed.
	Notes []string `json:"notes,omitempty"`
}

func newHit(session *index.Session, file *index.File, line int, at adapter.Instant) Hit {
	return Hit{
		SessionID: session.ID, Time: at.OrNil(), Cwd: session.Cwd, InheritedBy: []string{},
		SourceMissing: file.Missing, Home: string(session.Home), File: file.Path, Line: line,
		SessionName: session.Name, Archived: session.Archived,
		ResumeID: string(cmp.Or(session.RootID, session.ParentID, adapter.Optional(session.ID))),
	}
}
