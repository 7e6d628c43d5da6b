package search

import (
	"path/filepath"
	"strconv"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/search/internal/query"
)

// Role says what kind of text a hit is.
type Role string

// The roles.
const (
	RolePrompt  Role = "prompt"
	roleReply   Role = "reply"
	roleCommand Role = "command"
	roleName    Role = "name" // only in a [Via]
)

// Hit is one time that something was typed, said or run.
type Hit struct {
	SessionID string `json:"session_id"`
	Role      Role   `json:"role"`
	Text      string `json:"text"`
	// Question is what the agent asked, if Text is the person's answer.
	Question adapter.Optional `json:"question,omitempty"`
	Snippet  string           `json:"snippet"`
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
	// At is what `codexd show --at` takes to open the session here.
	At string `json:"at"`

	SessionName adapter.Optional `json:"session_name"`
	// SessionTitle is what the session is listed as; see [adapter.Session.Title].
	SessionTitle adapter.Optional `json:"session_title"`
	Archived     bool             `json:"archived"`
	// ResumeID is the thread to resume: the session's or, for a subagent, its root's.
	ResumeID string `json:"resume_id"`

	// Missing lists the query's words, as typed, that Text lacks. It is empty for a
	// full match. A front end must set the other hits apart; see [Hit.Lacks].
	Missing []string `json:"missing"`
	// Via is set for a near match if something else of its turn has missing words.
	Via *Via `json:"via,omitempty"`
	// Repeats and MoreInSession count the hits that [Query.Fold] folded into this
	// one: those with the same text, and the others of its session.
	Repeats       int `json:"repeats,omitempty"`
	MoreInSession int `json:"more_in_session,omitempty"`

	rank  int         // hits of a higher rank come first, whatever their score
	near  bool        // it is no full match, so Missing is to be worked out
	marks query.Query // what to highlight
	via   func() *Via // nil if nothing but Text counted
}

// Result is the answer to a query.
type Result struct {
	Hits []Hit `json:"hits"` // full matches, and then near ones
	More bool  `json:"more"` // the limit left some out
	// MoreNear is true if [Query.FewNear] left some out.
	MoreNear bool `json:"more_near,omitempty"`
	// Notes say how the query was read, if not as typed.
	Notes []string `json:"notes,omitempty"`
	// Inexact is true if [MatchClosest] was asked for and [MatchAll] would have
	// found nothing.
	Inexact bool `json:"inexact,omitempty"`
	// Elsewhere names what else has a full match when prompts have none: replies,
	// commands or both. It needs MatchClosest.
	Elsewhere []In `json:"elsewhere,omitempty"`
}

func newHit(v *index.View, session *index.Session, file *index.File, line int, at adapter.Instant) Hit {
	place := strconv.Itoa(line)
	if files := session.Stored(); len(files) > 1 || files[0].Number != file.Number {
		place = filepath.Base(file.Path) + ":" + place
	}
	return Hit{
		SessionID: session.ID, Time: at.OrNil(), Cwd: session.Cwd, InheritedBy: []string{}, Missing: []string{},
		SourceMissing: file.Missing, Home: string(session.Home), File: file.Path, Line: line, At: place,
		SessionName: session.Name, SessionTitle: adapter.Optional(session.Title()), Archived: session.Archived,
		ResumeID: v.RootOf(session),
	}
}
