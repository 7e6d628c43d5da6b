package report

import (
	"crypto/sha256"
	"unicode/utf8"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/action"
	"github.com/codexd/codexd/adapter/redact"
	"github.com/codexd/codexd/index"
)

// A Section is some consecutive spans of a session. A list of them lets a reader
// find the conversation's nth entry without fetching those before it.
type Section struct {
	Range index.Range `json:"range"`
	// Entries counts the [Parts] of what is said in it, by [action.Said].
	Entries int `json:"entries"`
	// Lines has the lowest and highest line that it cites of each file.
	Lines map[string][2]int `json:"lines"`
	// Unique has those of its compactions' spans that repeat no earlier ask. The
	// others are not counted.
	Unique []index.Position `json:"unique,omitempty"`
}

// SectionsOf divides a session into sections. It holds few spans at a time.
func SectionsOf(view *index.View, s *index.Session) ([]Section, error) {
	spans, err := view.Spans(s, index.Range{})
	if err != nil {
		return nil, err
	}
	var sections []Section
	var after *index.Position
	asked := map[[sha256.Size]byte]bool{}
	for batch := range batches(spans) {
		if len(batch) == 0 {
			continue
		}
		if len(sections) > 0 {
			sections[len(sections)-1].Range.Before = new(index.PositionOf(batch[0]))
		}
		section := Section{Range: index.Range{After: after}, Lines: map[string][2]int{}}
		after = new(index.PositionOf(batch[len(batch)-1]))
		for _, span := range action.Fold(batch) {
			section.add(span, asked)
		}
		sections = append(sections, section)
	}
	return sections, nil
}

func (s *Section) add(span adapter.Span, asked map[[sha256.Size]byte]bool) {
	text := action.Said(span)
	if text == "" {
		return
	}
	if span.Inherited == adapter.FromCompaction {
		if asked[sha256.Sum256([]byte(text))] {
			return
		}
		s.Unique = append(s.Unique, index.PositionOf(span))
	}
	if adapter.IsAsk(span) {
		asked[sha256.Sum256([]byte(text))] = true
	}
	if len(text) < partBytes/4 { // Masking is slow, and cannot make this much longer.
		s.Entries++
	} else {
		s.Entries += len(Parts(text))
	}
	lines, known := s.Lines[span.File]
	if !known {
		lines[0] = span.Line
	}
	s.Lines[span.File] = [2]int{min(lines[0], span.Line), max(lines[1], span.Line)}
}

const partBytes = 2 << 10

// Parts masks the secrets in text, and cuts it between characters into parts of
// at most 2 KiB.
func Parts(text string) (parts []string) {
	for rest := redact.Text(text); rest != ""; {
		size := min(len(rest), partBytes)
		for size < len(rest) && size > partBytes-utf8.UTFMax+1 && !utf8.RuneStart(rest[size]) {
			size--
		}
		parts, rest = append(parts, rest[:size]), rest[size:]
	}
	return parts
}
