package mcpserver

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
)

const (
	// A session with more calls and turns than this is long, and is never read whole.
	longSession = 1000
	// windowSpans is how many spans are read at first. That is doubled until they
	// hold the page.
	windowSpans = 300
)

// To count a long session's entries would take reading all of it. So an offset
// in one names a file, a line, and how many entries come after that line's first:
// file×fileUnit + line×lineUnit + entries. Files count from 1, and an offset with
// no file counts entries from the session's start. Any JSON reader keeps it exact.
const (
	lineUnit = 100_000
	fileUnit = 100_000_000 * lineUnit
)

var (
	errNoPosition = errors.New("the session has no such position; leave it out to read from the start")
	errNoOffset   = errors.New("the session has no such offset; leave it out to read from the start")
)

// A window is the entries of some consecutive spans of a session.
type window struct {
	entries        []entry
	files          []string // the session's own
	long           bool
	earlier, later bool // the session has more
}

// findWindow reads a window that holds the page asked for. It also returns the
// entry that the page starts at or, for a page from the end, ends before.
func (c call) findWindow(s adapter.Session, args showArgs, limit int) (w window, at int, err error) {
	wanted, find, err := locate(s.Files, args, limit)
	if err != nil {
		return w, 0, err
	}
	long, backwards := s.ToolCalls+s.HumanTurns > longSession, args.FromEnd && args.Position == ""
	if wanted.Limit = windowSpans; !long {
		wanted = index.Range{}
	}
	for ; ; wanted.Limit *= 2 {
		page, err := c.client.Page(c.ctx, s.ID, wanted)
		if err != nil {
			return w, 0, err
		}
		// Without the turns that came before, a compaction's repeats of them would pass for news.
		spans := slices.DeleteFunc(page.Transcript.WithContext(), func(span adapter.Span) bool {
			return long && span.Type == adapter.TypePrompt && span.Inherited == adapter.FromCompaction
		})
		w = window{entriesOf(adapter.NewTranscript(s, nil, spans)), s.Files, long, page.Earlier, page.Later}
		at = find(w)
		switch {
		case at < 0 && (!w.later || wanted.Around != nil):
			return w, 0, errNoPosition
		case at < 0:
		case backwards && w.holds(at-limit, at), !backwards && w.holds(at, at+limit):
			return w, min(at, len(w.entries)), nil
		}
	}
}

// locate returns where to read, and a function that finds the place in what was
// read. That gives -1 for a position which is not there.
func locate(files []string, args showArgs, limit int) (wanted index.Range, find func(window) int, err error) {
	switch offset := args.Offset; {
	case offset >= fileUnit:
		if offset/fileUnit > uint64(len(files)) {
			return wanted, nil, errNoOffset
		}
		file, line := int(offset/fileUnit)-1, int(offset%fileUnit/lineUnit)
		return index.Range{Around: &index.Position{File: files[file], Line: line}}, func(w window) int {
			at := slices.IndexFunc(w.entries, func(e entry) bool {
				return e.file == files[file] && e.line >= line || slices.Contains(files[file+1:], e.file)
			})
			if at < 0 {
				return len(w.entries)
			}
			return at + int(offset%lineUnit)
		}, nil
	case offset == 0 && args.Position != "":
		_, number, _ := strings.Cut(args.Position, ":")
		line, _ := strconv.Atoi(number) // a position with no number is not found
		for _, file := range files {
			if position(file, line) == args.Position {
				wanted.Around = &index.Position{File: file, Line: line}
			}
		}
		return wanted, func(w window) int {
			at := slices.IndexFunc(w.entries, func(e entry) bool { return e.line == line && position(e.file, line) == args.Position })
			return at - min(max(at, 0), entriesBefore, limit-1)
		}, nil
	case offset == 0 && args.FromEnd:
		return index.Range{FromEnd: true}, func(w window) int { return len(w.entries) }, nil
	}
	offset, _ := args.bounds(maxLimit)
	return wanted, func(window) int { return offset }, nil
}

// holds reports whether the window has the entries from start to end and the one
// after, as far as the session does, and can give their offsets.
func (w window) holds(start, end int) bool {
	if w.later && end >= len(w.entries) {
		return false
	}
	if start = min(start, len(w.entries)-1); !w.earlier {
		return true
	}
	// The window may have begun among its first line's spans.
	return start > 0 && w.firstOfLine(start) > 0 && slices.Contains(w.files, w.entries[start].file)
}

func (w window) firstOfLine(at int) int {
	e := w.entries[at]
	for at > 0 && w.entries[at-1].file == e.file && w.entries[at-1].line == e.line {
		at--
	}
	return at
}

// offsetOf returns the offset that names one of the window's entries.
func (w window) offsetOf(at int) uint64 {
	if !w.long || at >= len(w.entries) || at == 0 && !w.earlier {
		return uint64(at)
	}
	file := slices.Index(w.files, w.entries[at].file)
	if file < 0 { // it is an ancestor's, so the window starts where the session does
		return uint64(at)
	}
	return uint64(file+1)*fileUnit + uint64(w.entries[at].line)*lineUnit + uint64(at-w.firstOfLine(at))
}
