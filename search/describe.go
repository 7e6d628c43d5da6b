package search

import "github.com/codexd/codexd/search/internal/query"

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

func snippet(text string, ranges []query.Range) (string, [][2]int) {
	text, ranges = query.Snippet(text, ranges)
	highlights := make([][2]int, len(ranges))
	for i, r := range ranges {
		highlights[i] = r
	}
	return text, highlights
}
