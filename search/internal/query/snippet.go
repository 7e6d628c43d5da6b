package query

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	snippetLength = 220 // bytes
	snippetLead   = 50  // before the first match shown
)

// Snippet returns one line of text around its best matches, with the ranges
// moved to fit. Control characters become spaces.
func Snippet(text string, ranges []Range) (string, []Range) {
	start := 0
	if best := densest(ranges); best >= 0 && ranges[best][1] > snippetLength*2/3 {
		start = wordEdge(text, max(0, ranges[best][0]-snippetLead), ranges[best][0])
	}
	end := len(text)
	if start+snippetLength < end {
		end = wordEdge(text, start+snippetLength, min(end, start+snippetLength+20))
	}

	var out strings.Builder
	moved := []Range{}
	if start > 0 {
		out.WriteString("…")
	}
	spaced := true
	write := func(piece string) {
		for _, r := range piece {
			blank := unicode.IsSpace(r) || unicode.IsControl(r)
			if !blank {
				out.WriteRune(r)
			} else if !spaced {
				out.WriteByte(' ')
			}
			spaced = blank
		}
	}
	at := start
	for _, r := range ranges {
		if r[0] >= at && r[0] < end {
			write(text[at:r[0]])
			from := out.Len()
			at = min(r[1], end)
			write(text[r[0]:at])
			if to := len(strings.TrimRight(out.String(), " ")); to > from {
				moved = append(moved, Range{from, to})
			}
		}
	}
	write(text[at:end])
	snippet := strings.TrimRight(out.String(), " ")
	if strings.TrimSpace(text[end:]) != "" {
		snippet += "…"
	}
	return snippet, moved
}

// BestLine returns the line of text where ranges are densest, and those of them
// that it holds.
func BestLine(text string, ranges []Range) (line string, within []Range) {
	at := 0
	if best := densest(ranges); best >= 0 {
		at = ranges[best][0]
	}
	start := strings.LastIndexByte(text[:at], '\n') + 1
	line, _, _ = strings.Cut(text[start:], "\n")
	for _, r := range ranges {
		if r[0] >= start && r[0] < start+len(line) {
			within = append(within, Range{r[0] - start, min(r[1]-start, len(line))})
		}
	}
	return line, within
}

// densest returns the range that has the most others close behind it, or -1.
func densest(ranges []Range) int {
	best, most := -1, 0
	for i, first := range ranges {
		n := 1
		for i+n < len(ranges) && ranges[i+n][1]-first[0] <= snippetLength-snippetLead {
			n++
		}
		if n > most {
			best, most = i, n
		}
	}
	return best
}

// wordEdge returns the first space from at up to limit, or else the character
// boundary nearest to at.
func wordEdge(text string, at, limit int) int {
	if space := strings.IndexAny(text[at:limit], " \n"); space >= 0 && at > 0 {
		return at + space
	}
	for at > 0 && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}
