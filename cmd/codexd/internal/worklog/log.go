package worklog

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/cmd/codexd/internal/page"
	"github.com/codexd/codexd/cmd/codexd/internal/term"
	"github.com/codexd/codexd/index/report"
)

// LogStyle says how a log is shown.
type LogStyle struct {
	Markdown bool
	// Full shows every ask, file and commit, however long the log gets.
	Full bool
}

// A detail is how many of a session's further asks and commits get a line each.
// With none, the session is summed up on one line.
type detail struct{ asks, commits int }

// details are tried in order, until the log has at most fewScreens lines.
var details = []detail{{8, 8}, {3, 3}, {1, 1}, {}}

const fewScreens = 200 // lines

// Widths, in columns.
const (
	narrowest  = 40
	usualWidth = 120 // where there is no terminal
	widest     = 160
	fullWidth  = 400 // of a text in a full log, which wraps
	margin     = 18  // for the indent, the time and a label
)

// PrintLog prints a daily log by day, oldest first, and by repository. It reports
// whether sessions had to be summed up for it to fit on a few screens.
func PrintLog(out *term.Printer, entries []report.LogEntry, style LogStyle) (summed bool, err error) {
	groups, choices := groupEntries(entries), details
	w := logWriter{width: max(narrowest, min(cmp.Or(out.Width, usualWidth), widest)-margin)}
	if style.Full {
		w, choices = logWriter{width: fullWidth, full: true}, []detail{{math.MaxInt, math.MaxInt}}
	}
	var d page.Document
	for _, w.detail = range choices {
		if d = w.document(groups); lineCount(d) <= fewScreens {
			break
		}
	}
	if style.Markdown {
		d.Title = "Worklog"
		err = page.WriteMarkdown(out, d)
	} else {
		page.Print(out, d)
	}
	return w.detail == detail{}, err
}

// groupEntries returns the entries of each day and place, all oldest first.
func groupEntries(entries []report.LogEntry) (groups [][]report.LogEntry) {
	at := map[[2]string]int{}
	for _, e := range slices.Backward(entries) {
		key := [2]string{e.Day, strings.ToLower(place(e.Repo, e.Cwd))}
		if _, known := at[key]; !known {
			at[key], groups = len(groups), append(groups, nil)
		}
		groups[at[key]] = append(groups[at[key]], e)
	}
	return groups
}

func lineCount(d page.Document) (lines int) {
	for _, section := range d.Sections {
		lines += 2 + len(section.Items)
		for _, item := range section.Items {
			lines += len(item.Details)
		}
	}
	return lines
}

type logWriter struct {
	detail
	width int // of a line's text
	full  bool
}

func (w logWriter) document(groups [][]report.LogEntry) (d page.Document) {
	for _, group := range groups {
		title := "Day unknown"
		if day, err := time.Parse(time.DateOnly, group[0].Day); err == nil {
			title = day.Format("Monday 2006-01-02")
		}
		section := page.Section{Title: title + " · " + place(group[0].Repo, group[0].Cwd)}
		if w.detail == (detail{}) {
			section.Items = w.summaries(group)
		} else {
			for _, e := range group {
				section.Items = append(section.Items, w.item(e))
			}
		}
		d.Sections = append(d.Sections, section)
	}
	return d
}

// tellingAsks returns an entry's asks without repeats and small talk, or else its title.
func tellingAsks(e report.LogEntry) (asks []string) {
	for _, ask := range e.Asks {
		if adapter.Telling(ask) != "" && !slices.Contains(asks, ask) {
			asks = append(asks, ask)
		}
	}
	if len(asks) == 0 {
		return []string{cmp.Or(e.Title, "(no ask)")}
	}
	return asks
}

// heading returns an entry's first line: its time, a text and its session.
func (w logWriter) heading(e report.LogEntry, text, remark string) page.Item {
	remark = " (" + remark + adapter.ShortID(e.SessionID) + ")"
	item := page.Item{Tag: term.Unknown, Tone: page.Accent, Headline: oneLine(text, max(20, w.width+margin/2-len(remark))) + remark}
	if e.Time != nil {
		item.Tag = e.Time.Local().Format("15:04")
	}
	return item
}

func (w logWriter) item(e report.LogEntry) page.Item {
	asks := tellingAsks(e)
	item := w.heading(e, asks[0], "")
	add := func(label, text string) {
		if text != "" {
			item.Details = append(item.Details, page.Fact{Label: label, Value: text})
		}
	}
	addSome := func(label string, texts []string, most int) {
		for i, text := range texts[:min(len(texts), most)] {
			rest := ""
			if i == most-1 && len(texts) > most {
				rest = fmt.Sprintf(" (and %d more)", len(texts)-most)
			}
			add(label, oneLine(text, w.width-len(rest))+rest)
		}
	}
	addSome("then", asks[1:], w.asks)
	add("files", w.files(e))
	var commits []string
	for _, commit := range e.Commits {
		commits = append(commits, commitText(commit))
	}
	addSome("commit", commits, w.commits)
	for _, url := range e.PullRequests {
		add("opened", url)
	}
	if outcome := outcomeText(e.Outcome, e.Error); outcome != "" {
		add("ended", oneLine(outcome, w.width))
	} else {
		add("ended", oneLine(withoutMarkup(string(e.LastReply)), w.width))
	}
	return item
}

// files lists an entry's files. To save room, one whose name is unique among
// them goes without its folder.
func (w logWriter) files(e report.LogEntry) string {
	named := map[string]int{}
	for _, file := range e.Files {
		named[baseName(file.Path)]++
	}
	var texts []string
	for _, file := range report.MostChanged(e.Files) {
		name := RelativePath(file.Path, string(e.Cwd))
		if !w.full && len(e.Files) > 2 && named[baseName(name)] == 1 {
			name = baseName(name)
		}
		texts = append(texts, fileText(name, file))
	}
	if w.full {
		return list(texts, ", ", 0)
	}
	return list(texts, ", ", w.width)
}

// summaries gives each entry one line. Entries with the same ask share it.
func (w logWriter) summaries(group []report.LogEntry) (items []page.Item) {
	var asks []string
	alike := map[string][]report.LogEntry{}
	for _, e := range group {
		ask := oneLine(tellingAsks(e)[0], w.width)
		if alike[ask] == nil {
			asks = append(asks, ask)
		}
		alike[ask] = append(alike[ask], e)
	}
	for _, ask := range asks {
		entries, files, commits, remark := alike[ask], map[string]bool{}, 0, ""
		for _, e := range entries {
			for _, file := range e.Files {
				files[file.Path] = true
			}
			commits += len(e.Commits)
		}
		if len(entries) > 1 {
			remark += term.Count(len(entries), "session") + ", "
		}
		if len(files) > 0 {
			remark += term.Count(len(files), "file") + ", "
		}
		if commits > 0 {
			remark += term.Count(commits, "commit") + ", "
		}
		if outcome := outcomeText(entries[len(entries)-1].Outcome, ""); outcome != "" {
			remark += outcome + ", "
		}
		items = append(items, w.heading(entries[0], ask, remark))
	}
	return items
}

var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?m)\\[([^\\]\n]*)\\]\\([^)\n]*\\)|\\*\\*|^#+ |^```\\w*")
})

// withoutMarkup drops the link targets, bold marks, heading marks and fences
// that would fill a reply's one line.
func withoutMarkup(reply string) string {
	return markup().ReplaceAllString(strings.ToValidUTF8(reply[:min(len(reply), 2<<10)], ""), "$1")
}
