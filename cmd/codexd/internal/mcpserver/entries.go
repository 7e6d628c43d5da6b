package mcpserver

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/cmd/codexd/internal/dialog"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/index/report"
)

// lastRead remembers the sections of the session that was shown last. Counting
// them reads the whole session, and an agent asks for one page after another.
type lastRead struct {
	mu       sync.Mutex
	session  adapter.Session
	sections []report.Section
}

// A conversation reads a session's entries by number, and fetches only the
// sections that hold them.
type conversation struct {
	call
	session  adapter.Session
	sections []report.Section
	total    int
	fetched  map[int][]entry // by section
}

func (c call) conversationOf(s adapter.Session) (*conversation, error) {
	last := c.lastRead
	last.mu.Lock()
	defer last.mu.Unlock()
	if !reflect.DeepEqual(s, last.session) { // It is another session, or it has grown.
		sections, err := c.client.Sections(c.ctx, s.ID)
		if err != nil {
			return nil, err
		}
		last.session, last.sections = s, sections
	}
	opened := &conversation{call: c, session: s, sections: last.sections, fetched: map[int][]entry{}}
	for _, section := range opened.sections {
		opened.total += section.Entries
	}
	return opened, nil
}

// between returns the entries from start up to, but without, end.
func (c *conversation) between(start, end int) (found []entry, _ error) {
	first := 0
	for i, section := range c.sections {
		if first < end && start < first+section.Entries {
			entries, err := c.fetch(i)
			if err != nil {
				return nil, err
			}
			found = append(found, from(entries[:min(end-first, len(entries))], max(0, start-first))...)
		}
		first += section.Entries
	}
	return found, nil
}

// find returns the number of the first entry at a position.
func (c *conversation) find(wanted string) (int, error) {
	_, number, _ := strings.Cut(wanted, ":")
	line, _ := strconv.Atoi(number) // a position with no number is not found
	first := 0
	for i, section := range c.sections {
		for file, lines := range section.Lines {
			if line < lines[0] || lines[1] < line || position(file, line) != wanted {
				continue
			}
			entries, err := c.fetch(i)
			if at := slices.IndexFunc(entries, func(e entry) bool { return e.position == wanted }); at >= 0 || err != nil {
				return first + at, err
			}
		}
		first += section.Entries
	}
	return 0, errors.New("the session has no such position; leave it out to read from the start")
}

func (c *conversation) fetch(section int) ([]entry, error) {
	if entries, known := c.fetched[section]; known {
		return entries, nil
	}
	page, err := c.client.Page(c.ctx, c.session.ID, c.sections[section].Range)
	if err != nil {
		return nil, err
	}
	spans := slices.DeleteFunc(page.Transcript.WithContext(), func(span adapter.Span) bool {
		return span.Inherited == adapter.FromCompaction && !slices.Contains(c.sections[section].Unique, index.PositionOf(span))
	})
	c.fetched[section] = entriesOf(adapter.NewTranscript(c.session, nil, spans))
	return c.fetched[section], nil
}

func entriesOf(t adapter.Transcript) (entries []entry) {
	for _, e := range dialog.Of(t) {
		part := entry{
			Role: e.Role, Question: label(e.Question), Outcome: e.Outcome, Time: e.Time.OrNil(), Inherited: e.Inherited, RolledBack: e.RolledBack,
			position: position(e.File, e.Line),
		}
		for _, part.Text = range report.Parts(e.Text) {
			entries = append(entries, part)
			part.Continued, part.Question = true, ""
		}
	}
	return entries
}

// position names a line of one of a session's files, wherever Codex moves that.
func position(file string, line int) string {
	return fmt.Sprintf("%s:%d", adapter.ShortID(strings.TrimSuffix(strings.TrimSuffix(file, ".zst"), ".jsonl")), line)
}
