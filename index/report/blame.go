package report

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
)

// A BlameQuery asks who changed a file, who added a line to it, or who made a commit.
type BlameQuery struct {
	// With Line, Commit is the one that last changed the line. Without, it is the
	// one to trace, and File is tried only if no session made it.
	Commit *BlameCommit     `json:"commit,omitempty"`
	File   *index.FileQuery `json:"file,omitempty"`
	Line   *BlameLine       `json:"line,omitempty"` // a line of File
	// Fold makes one row of the successive edits of a file that one prompt led to.
	Fold  bool `json:"fold,omitempty"`
	Limit int  `json:"limit,omitempty"` // the most rows; 0 for all
}

// Validate returns an error if q asks nothing that can be answered.
func (q BlameQuery) Validate() error {
	switch {
	case q.Commit != nil && q.Commit.Hash == "", q.Commit == nil && (q.File == nil || q.File.Path == "" && q.File.Tail == ""):
		return errors.New("name a file, a line as PATH:LINE, or a commit")
	case q.Line != nil && (q.File == nil || q.Line.Index < 0 || q.Line.Index >= len(q.Line.Digests)):
		return errors.New("a line needs its file, and an index among its digests")
	}
	return nil
}

// Blame is the answer to a [BlameQuery].
type Blame struct {
	Rows []BlameRow `json:"rows"` // newest first
	More bool       `json:"more"` // the limit left out older rows
	// OfLine is true if the rows trace one line.
	OfLine bool `json:"of_line,omitempty"`
	// Notes say which evidence was used, or why there is no answer.
	Notes []string `json:"notes,omitempty"`
	// Unconfirmed has the commits that some sessions started at. Asking again, with
	// those that the repository has in File.Commits, gives a better answer.
	Unconfirmed []string `json:"unconfirmed,omitempty"`
}

// Evidence values say what ties a row to its session.
const (
	EvidencePatch  = "patch"  // an edit that the session recorded
	EvidenceCommit = "commit" // a commit that it made
)

// A BlameRow is one edit or commit, and the ask that led to it.
type BlameRow struct {
	SessionID string     `json:"session_id"`
	ResumeID  string     `json:"resume_id"` // the session itself, or a subagent's root
	Time      *time.Time `json:"time"`
	// Prompt is the person's turn in force. If that only agrees, answers a question
	// or says to go on, EarlierPrompt is the last one before it that says what the work is.
	Prompt        adapter.Optional `json:"prompt"`
	EarlierPrompt string           `json:"earlier_prompt,omitempty"`

	Kind      string           `json:"kind"` // an [adapter.EditKind], or "commit"
	Path      adapter.Optional `json:"path"` // for a move, the new name
	MovedFrom string           `json:"moved_from,omitempty"`
	Added     *int64           `json:"added"`
	Removed   *int64           `json:"removed"`
	// Edits counts the edits in a folded row. Partial is as in [ChangedFile].
	Edits   int  `json:"edits,omitempty"`
	Partial bool `json:"partial,omitempty"`

	Commit        adapter.Optional `json:"commit"`
	CommitSubject string           `json:"commit_subject,omitempty"`
	Evidence      string           `json:"evidence"`

	Cwd           adapter.Optional `json:"cwd"`
	Archived      bool             `json:"archived"`
	SourceMissing bool             `json:"source_missing"`
	RolledBack    bool             `json:"rolled_back"` // the person undid the prompt, but not the change
	// File and Line cite the prompt's record, which is in the session to resume.
	File adapter.Optional `json:"file"`
	Line int              `json:"line,omitempty"`
}

// BlameOf answers q.
func BlameOf(view *index.View, q BlameQuery) (Blame, error) {
	b := blamer{view: view, limit: q.Limit, fold: q.Fold, outlines: map[string][]index.TurnOutline{}, typed: map[string][]typedTurn{}}
	b.Rows = []BlameRow{}
	if q.Line != nil {
		b.OfLine = true
		b.traceLine(*q.File, *q.Line, q.Commit)
		return b.Blame, nil
	}
	if q.Commit != nil {
		b.addCommit(*q.Commit)
	}
	if q.File != nil && len(b.Rows) == 0 {
		for fact, certain := range view.Edits(*q.File) {
			if !certain {
				b.doubt(fact)
			} else if !b.add(fact) {
				break
			}
		}
	}
	return b.Blame, nil
}

type blamer struct {
	Blame
	view     *index.View
	limit    int
	fold     bool
	outlines map[string][]index.TurnOutline // by session
	typed    map[string][]typedTurn
}

func (b *blamer) doubt(fact index.Fact) {
	if !slices.Contains(b.Unconfirmed, fact.File.Commit) {
		b.Unconfirmed = append(b.Unconfirmed, fact.File.Commit)
	}
}

func (b *blamer) addAll(facts []index.Fact) {
	slices.SortStableFunc(facts, func(a, b index.Fact) int { return cmp.Compare(b.Time, a.Time) })
	for _, fact := range facts {
		b.add(fact)
	}
}

// add adds the row for a fact, and reports whether the limit had room for it.
func (b *blamer) add(fact index.Fact) bool {
	s := fact.Session
	row := BlameRow{SessionID: s.ID, ResumeID: b.view.RootOf(s), Time: fact.Time.OrNil(), Cwd: s.Cwd, Archived: s.Archived, SourceMissing: s.SourceMissing}
	if e := fact.Edit; e != nil {
		row.Kind, row.Evidence, row.Added, row.Removed = string(e.Kind), EvidencePatch, e.Added, e.Removed
		if row.Path = adapter.Optional(e.Path); e.MovedTo != "" {
			row.Path, row.MovedFrom = adapter.Optional(e.MovedTo), e.Path
		}
	} else {
		row.Kind, row.Evidence, row.Commit, row.CommitSubject = "commit", EvidenceCommit, adapter.Optional(fact.Commit.Hash), fact.Commit.Subject
	}
	b.addPrompt(&row, fact)
	if b.fold && fact.Edit != nil {
		if row.Edits = 1; b.foldIn(row) {
			return true
		}
	}
	if b.limit > 0 && len(b.Rows) == b.limit {
		b.More = true
		return false
	}
	b.Rows = append(b.Rows, row)
	return true
}

// foldIn adds an edit to the row of a later one, if the last prompt has a row for its file.
func (b *blamer) foldIn(edit BlameRow) bool {
	for i := len(b.Rows) - 1; i >= 0 && b.Rows[i].SamePrompt(edit); i-- {
		if row := &b.Rows[i]; row.Path == edit.Path {
			sum := edit.Change()
			sum.Include(row.Change())
			row.Kind, row.Added, row.Removed, row.Partial = string(sum.Kind), sum.Added, sum.Removed, sum.Partial
			row.Edits, row.MovedFrom = row.Edits+1, cmp.Or(row.MovedFrom, edit.MovedFrom)
			return true
		}
	}
	return false
}

// SamePrompt reports whether two rows came of one prompt in one session.
func (r BlameRow) SamePrompt(other BlameRow) bool {
	return r.SessionID == other.SessionID && r.File == other.File && r.Line == other.Line
}

// Change returns what a row did to its file.
func (r BlameRow) Change() ChangedFile {
	return ChangedFile{Path: string(r.Path), Kind: adapter.EditKind(r.Kind), Added: r.Added, Removed: r.Removed, Partial: r.Partial}
}

// Redacted returns r with the secrets in its text masked.
func (r BlameRow) Redacted() BlameRow {
	maskSecrets(&r.Prompt, &r.Path, &r.Cwd)
	maskSecrets(&r.EarlierPrompt, &r.MovedFrom, &r.CommitSubject)
	return r
}
