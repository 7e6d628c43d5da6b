package search

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/search/internal/query"
)

// In says what to search.
type In string

// What can be searched.
const (
	InPrompts  In = "prompts"
	InReplies  In = "replies"
	InCommands In = "commands"
	InAll      In = "all"
)

// Inherited says what to do with turns that a session carries as context.
type Inherited string

// The ways to treat inherited turns.
const (
	// Include folds copies into their original, or lets one stand for it.
	Include Inherited = "include"
	Exclude Inherited = "exclude"
	// Only lists each session's copy.
	Only Inherited = "only"
)

// Order says how hits are sorted.
type Order string

// The orders.
const (
	ByRelevance Order = "relevance"
	ByRecent    Order = "recent"
)

// Role says what kind of text a hit is.
type Role string

// The roles.
const (
	RolePrompt  Role = "prompt"
	RoleReply   Role = "reply"
	RoleCommand Role = "command"
)

// Query asks for hits. Of each choice above, the first is the default.
type Query struct {
	Text string `json:"text"`
	index.Filter
	In        In        `json:"in,omitempty"`
	Inherited Inherited `json:"inherited,omitempty"`
	Sort      Order     `json:"sort,omitempty"`
	// Literal reads no question in Text and forgives no typo.
	Literal bool `json:"literal,omitempty"`
	// Typing takes the last word as a prefix, for search as you type.
	Typing bool `json:"typing,omitempty"`
	Offset int  `json:"offset,omitempty"`
	Limit  int  `json:"limit,omitempty"` // 0 for all
	// Question is set by [Query.AsOf].
	Question *Question `json:"question,omitempty"`
}

// Question is what a query such as "what did I ask yesterday" comes down to.
type Question struct {
	Topic  string          `json:"topic,omitempty"`
	Period string          `json:"period,omitempty"`
	Since  adapter.Instant `json:"since,omitempty"`
	Until  adapter.Instant `json:"until,omitempty"`
}

// AsOf returns q with the question that it asks, if any, read in now's time
// zone. A client calls it because its zone may not be the daemon's.
func (q Query) AsOf(now time.Time) Query {
	if q.Literal || q.Question != nil || len(q.Text) > query.MaxLength {
		return q
	}
	if read, ok := query.ReadQuestion(q.Text, now); ok {
		q.Question = &Question{read.Topic, read.Period, adapter.InstantOf(read.Since), adapter.InstantOf(read.Until)}
	}
	return q
}

// NeedsSecondTier reports whether q searches more than prompts.
func (q Query) NeedsSecondTier() bool { return cmp.Or(q.In, InPrompts) != InPrompts }

// Validate returns an error that names the choices, if q holds an unknown one.
func (q Query) Validate() error {
	if q.Limit < 0 || q.Offset < 0 {
		return fmt.Errorf("a limit or an offset cannot be negative; a limit of 0 means all")
	}
	_, err := query.Parse(q.Text, false)
	return cmp.Or(err,
		oneOf("in", q.In, InPrompts, InReplies, InCommands, InAll),
		oneOf("inherited", q.Inherited, Include, Exclude, Only),
		oneOf("sort", q.Sort, ByRelevance, ByRecent))
}

func oneOf[T ~string](name string, value T, choices ...T) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return fmt.Errorf("--%s cannot be %q; use one of %s", name, value, strings.Join(names, ", "))
}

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
