package resume

import (
	"strings"

	"github.com/codexd/codexd/cmd/codexd/internal/term"
)

// A Hint is the way back into a session, for a listing that has no time to make
// a [Plan] for each row.
type Hint struct {
	SessionID     string
	ResumeID      string // the session that Codex opens for it: itself, or a subagent's root
	Archived      bool
	SourceMissing bool
}

// String returns one line for the platform's shell. It opens the session in
// Codex, or shows it if its file is gone or its id is not one that Codex gives.
func (h Hint) String() string {
	switch {
	case !h.SourceMissing && IsPlain(h.ResumeID) && h.Archived:
		return term.PlatformShell().Chain(term.Command(program, "unarchive", h.ResumeID), term.Command(program, string(Resume), h.ResumeID))
	case !h.SourceMissing && IsPlain(h.ResumeID):
		return term.Command(program, string(Resume), h.ResumeID)
	case strings.HasPrefix(h.SessionID, "-"):
		return term.Command("codexd", "show", "--", h.SessionID)
	}
	return term.Command("codexd", "show", h.SessionID)
}
