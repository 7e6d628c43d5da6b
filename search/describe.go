package search

import (
	"strings"

	"github.com/codexd/codexd/search/internal/query"
)

// describe fills in what is worked out only for the hits that are shown.
func (s *searcher) describe(hit *Hit, topic query.Query) {
	text := hit.Text
	var ranges []query.Range
	if len(hit.marks.Terms) > 0 || hit.marks.Signs != "" || hit.near {
		text = s.matcher.Load(text)
		ranges = s.matcher.Ranges(hit.marks)
	}
	hit.Snippet, hit.Highlights = snippet(text, ranges)
	if hit.near {
		hit.Missing = append(s.matcher.Missing(topic), hit.Missing...)
	}
	if hit.via != nil {
		hit.Via = hit.via()
	}
}

// newVia returns the line of a text that has the most of what marks wants.
func (s *searcher) newVia(role Role, text string, marks query.Query) *Via {
	via, loaded := &Via{Role: role, Text: text}, s.matcher.Load(text)
	line, ranges := query.BestLine(loaded, s.matcher.Ranges(marks))
	if via.Snippet, via.Highlights = snippet(line, ranges); strings.TrimSpace(via.Snippet) == "" {
		return nil
	}
	return via
}

func snippet(text string, ranges []query.Range) (string, [][2]int) {
	text, ranges = query.Snippet(text, ranges)
	highlights := make([][2]int, len(ranges))
	for i, r := range ranges {
		highlights[i] = r
	}
	return text, highlights
}
