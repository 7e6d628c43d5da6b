package index

import (
	"slices"
	"strings"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index/internal/remote"
)

// Filter selects sessions, and moments within them. Empty fields select all.
type Filter struct {
	Since   adapter.Instant `json:"since,omitempty"`
	Until   adapter.Instant `json:"until,omitempty"` // exclusive
	Cwd     string          `json:"cwd,omitempty"`   // this folder, or one below it
	Repo    string          `json:"repo,omitempty"`  // a remote, or whole parts of one, such as acme/api
	Branch  string          `json:"branch,omitempty"`
	Model   string          `json:"model,omitempty"`
	Source  string          `json:"source,omitempty"`
	Session string          `json:"session,omitempty"` // anything that [View.Resolve] takes
	// CwdAlias is another name of Cwd, as by way of a link. Codex may record either.
	CwdAlias string `json:"cwd_alias,omitempty"`
}

// Covers reports whether a moment is within the time bounds.
func (f Filter) Covers(at adapter.Instant) bool { return f.overlaps(at, at) }

func (f Filter) overlaps(start, end adapter.Instant) bool {
	return end >= f.Since && (f.Until == 0 || start < f.Until)
}

// Admits reports whether a session passes the filter, its time bounds and
// Session apart.
func (f Filter) Admits(s *Session) bool {
	return (f.Cwd == "" || Within(string(s.Cwd), f.Cwd) || f.CwdAlias != "" && Within(string(s.Cwd), f.CwdAlias)) &&
		(f.Repo == "" || s.Repo != "" && strings.Contains(remote.Path(string(s.Repo)), remote.Path(f.Repo))) &&
		(f.Branch == "" || string(s.Branch) == f.Branch) &&
		(f.Model == "" || slices.Contains(s.Models, f.Model)) &&
		(f.Source == "" || strings.EqualFold(string(s.Source), f.Source))
}

// Within reports whether path is folder or lies below it. Either may be a
// Windows path, whatever system this is.
func Within(path, folder string) bool {
	plain := func(p string) string {
		if p = strings.TrimPrefix(p, `\\?\`); len(p) > 1 && p[1] == ':' {
			p = strings.ToLower(strings.ReplaceAll(p, `\`, "/"))
		}
		return strings.TrimSuffix(p, "/") + "/"
	}
	return path != "" && strings.HasPrefix(plain(path), plain(folder))
}
