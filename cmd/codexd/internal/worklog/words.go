// Package worklog words what sessions did: the log, blame and the brief.
package worklog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/cmd/codexd/internal/term"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/index/report"
)

// RelativePath returns a path from a session's folder on, if it lies below that.
func RelativePath(path, cwd string) string {
	if cwd == "" || !index.Within(path, cwd) {
		return path
	}
	// The two may be spelled differently, so the names below cwd are counted.
	below, start := strings.Count(index.PathKey(path), "/")-strings.Count(strings.TrimSuffix(index.PathKey(cwd), "/"), "/"), len(path)
	for range below {
		start = max(0, strings.LastIndexAny(path[:start], `/\`))
	}
	return cmp.Or(strings.TrimLeft(path[start:], `/\`), path)
}

func baseName(path string) string {
	path = strings.TrimRight(path, `/\`)
	return path[strings.LastIndexAny(path, `/\`)+1:]
}

// Change says what happened to a file, such as "+10 -2" or "deleted". It is
// empty for an update whose lines are unknown.
func Change(f report.ChangedFile) string {
	if f.Kind == adapter.EditDelete {
		return "deleted"
	}
	var words []string
	switch f.Kind {
	case adapter.EditAdd:
		words = append(words, "new")
	case adapter.EditMove:
		words = append(words, "moved")
	}
	kind := len(words)
	if f.Added != nil && *f.Added > 0 {
		words = append(words, fmt.Sprintf("+%d", *f.Added))
	}
	if f.Removed != nil && *f.Removed > 0 {
		words = append(words, fmt.Sprintf("-%d", *f.Removed))
	}
	if f.Partial && len(words) > kind {
		words = slices.Insert(words, kind, "at least")
	}
	return strings.Join(words, " ")
}

// fileText returns a file's name, followed by what happened to it.
func fileText(name string, f report.ChangedFile) string {
	if change := Change(f); change != "" {
		return name + " (" + change + ")"
	}
	return name
}

func commitText(c report.Commit) string { return strings.TrimSpace(c.Hash + " " + string(c.Subject)) }

// list joins as many items as fit in width columns, at least one, and counts the
// rest. A width of 0 has room for all.
func list(items []string, separator string, width int) string {
	const roomForCount = len(", and 10 more")
	text := ""
	for i, item := range items {
		longer := strings.TrimPrefix(text+separator+term.Line(item), separator)
		if room := width - min(len(items)-1-i, 1)*roomForCount; width > 0 && ansi.StringWidth(longer) > room {
			if i > 0 {
				return fmt.Sprintf("%s%sand %d more", text, separator, len(items)-i)
			}
			longer = term.Fit(longer, room)
		}
		text = longer
	}
	return text
}

// oneLine returns the start of a text on one line of at most width columns. A
// width of 0 has room for all.
func oneLine(text string, width int) string {
	if most := 16 * width; width > 0 && len(text) > most { // a paste can be a megabyte
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return term.Fit(term.Line(text), width)
}

// outcomeText says how a last turn ended, unless it ended well or that is unknown.
func outcomeText(outcome adapter.Optional, failure string) string {
	switch adapter.Outcome(outcome) {
	case adapter.OutcomeFailed:
		return strings.TrimSuffix("failed: "+failure, ": ")
	case adapter.OutcomeAborted:
		return "interrupted"
	case adapter.OutcomeRunning:
		return "unfinished"
	}
	return ""
}

// place names a session's repository or, if it has none, its folder.
func place(repo, cwd adapter.Optional) string {
	return cmp.Or(adapter.RepoName(string(repo)), term.Path(string(cwd)), "unknown folder")
}
