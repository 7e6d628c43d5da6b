package search

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// Marks returns the few words that qualify a hit, such as "reply" or "rolled back".
func (h Hit) Marks() (marks []string) {
	for _, mark := range []struct {
		holds bool
		text  string
	}{
		{h.Role != RolePrompt, string(h.Role)},
		{h.Inherited, "inherited"},
		{h.RolledBack, "rolled back"},
		{h.Archived, "archived"},
		{h.SourceMissing, "source missing"},
		{!h.Inherited && len(h.InheritedBy) > 0, "in " + english.Plural(len(h.InheritedBy), "other session", "")},
	} {
		if mark.holds {
			marks = append(marks, mark.text)
		}
	}
	return marks
}

// IsNear reports whether the hit lacks some of the query's words.
func (h Hit) IsNear() bool { return len(h.Missing) > 0 }

// Lacks words what a near match lacks, as "lacks: jinja, page". It is short however
// long the query, and "" for a full match.
func (h Hit) Lacks() string {
	const most = 8
	switch n := len(h.Missing); {
	case n == 0:
		return ""
	case n > most:
		return fmt.Sprintf("lacks %d words: %s, …", n, strings.Join(h.Missing[:most], ", "))
	}
	return "lacks: " + strings.Join(h.Missing, ", ")
}

// Folded words what was folded into the hit, as "and 4 more in this session", or
// returns "".
func (h Hit) Folded() string {
	var parts []string
	if h.Repeats > 0 {
		parts = append(parts, fmt.Sprintf("and %d more with the same text", h.Repeats))
	}
	if h.MoreInSession > 0 {
		parts = append(parts, fmt.Sprintf("and %d more in this session", h.MoreInSession))
	}
	return strings.Join(parts, ", ")
}
