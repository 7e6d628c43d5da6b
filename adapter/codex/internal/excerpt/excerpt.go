// Package excerpt shortens session text for storage. Every cut is marked, and
// no result keeps the memory of a longer text alive.
package excerpt

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codexd/codexd/adapter"
)

const (
	// Mark stands where text was left out.
	Mark = adapter.CutMark
	// blobLength is the length from which an unbroken run of base64 is taken
	// for an image or ciphertext.
	blobLength = 160
)

// IsCut reports whether text bears the mark of a cut.
func IsCut(text string) bool { return strings.Contains(text, Mark) }

// Head returns text, or its first limit bytes and a mark.
func Head(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:runeStart(text, limit)] + Mark
}

// Ends returns text, or about limit bytes of its two ends around a mark. The
// end of an output is where the error usually is. Blobs are left out.
func Ends(text string, limit int) string {
	if len(text) <= limit {
		return strings.Clone(WithoutBlobs(text))
	}
	return unequalEnds(text, runeStart(text, limit/2), runeStart(text, len(text)-limit/2))
}

// cutAround returns text before headEnd and from tailStart on, without blobs.
func cutAround(text string, headEnd, tailStart int) (head, tail string) {
	head, tail = text[:headEnd], text[tailStart:]
	// A blob that the cut runs through is judged by its whole length.
	if n := trailingRun(head); n+leadingRun(text[len(head):]) >= blobLength {
		head = head[:len(head)-n]
	}
	if n := leadingRun(tail); n+trailingRun(text[:len(text)-len(tail)]) >= blobLength {
		tail = tail[n:]
	}
	return WithoutBlobs(head), WithoutBlobs(tail)
}

// Around is like [Ends], but also keeps the start of the first place where text
// has line, which may have been stripped of colours or joined from wrapped lines.
func Around(text, line string, limit int) string {
	ends := Ends(text, limit)
	if line == "" || len(text) <= limit {
		return ends
	}
	kept, at := line[:runeStart(line, min(len(line), limit/2))], -1
	for key := kept; at < 0 && len(key) >= min(len(kept), 8); key = key[:len(key)/2] {
		at = strings.Index(text, key)
	}
	if at < 0 && strings.Contains(text, "\x1b") {
		at = coloured(text, kept)
	}
	start := runeStart(text, max(at, 0))
	end := runeStart(text, min(len(text), start+limit/2))
	head, tail := runeStart(text, limit/4), runeStart(text, len(text)-limit/4)
	switch {
	case at < 0 || strings.Contains(ends, kept):
		return ends
	case start <= head:
		return unequalEnds(text, end, tail)
	case end >= tail:
		return unequalEnds(text, head, start)
	}
	middle := text[start:end]
	if at := strings.LastIndexByte(middle, '\n'); at >= len(kept) {
		middle = middle[:at+1]
	}
	before, after := cutAround(text, head, tail)
	return before + Mark + WithoutBlobs(middle) + Mark + after
}

// coloured returns where the line starts that holds plain among colour codes.
func coloured(text, plain string) int {
	at := 0
	for line := range strings.Lines(text) {
		if strings.Contains(adapter.StripColours(line), plain) {
			return at
		}
		at += len(line)
	}
	return -1
}

func unequalEnds(text string, headEnd, tailStart int) string {
	head, tail := cutAround(text, headEnd, tailStart)
	return head + Mark + tail
}

// WithoutBlobs replaces long runs of base64, and ciphertext, with a mark.
func WithoutBlobs(text string) string {
	const shortest = 32
	var out strings.Builder
	kept := 0
	for at := 0; at+shortest <= len(text); at++ {
		if n := trailingRun(text[at : at+shortest]); n < shortest {
			at += shortest - n - 1 // no blob starts before that
			continue
		}
		start := at
		for at < len(text) && isBase64[text[at]] {
			at++
		}
		if run := text[start:at]; isBlob(text[:start], run) {
			out.WriteString(text[kept:start])
			out.WriteString(Mark)
			kept = at
		}
	}
	if kept == 0 {
		return text
	}
	return out.String() + text[kept:]
}

// WithoutImages replaces the data of inline images with a mark, and keeps
// everything else.
func WithoutImages(text string) string {
	const intro = ";base64,"
	if !strings.Contains(text, intro) {
		return text
	}
	pieces := strings.Split(text, intro)
	for i, piece := range pieces[1:] {
		if n := strings.IndexFunc(piece+" ", func(r rune) bool { return r > 127 || !isBase64[r] }); n >= blobLength {
			pieces[i+1] = Mark + piece[n:]
		}
	}
	return strings.Join(pieces, intro)
}

func isBlob(before, run string) bool {
	const fernetPrefix = "gAAAAA"
	if strings.HasPrefix(run, fernetPrefix) || strings.HasSuffix(before, ";base64,") {
		return true
	}
	// Rules of dashes and long paths use the same letters, but not this mix.
	return len(run) >= blobLength && strings.ContainsAny(run, "0123456789") &&
		strings.ToLower(run) != run && strings.Count(run, "/") < len(run)/16
}

var isBase64 = func() (set [256]bool) {
	for _, b := range []byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=-_") {
		set[b] = true
	}
	return set
}()

func leadingRun(text string) (n int) {
	for n < len(text) && n < blobLength && isBase64[text[n]] {
		n++
	}
	return n
}

func trailingRun(text string) (n int) {
	for n < len(text) && n < blobLength && isBase64[text[len(text)-1-n]] {
		n++
	}
	return n
}

func runeStart(text string, at int) int {
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

// Of reports whether short is an excerpt of whole: the same text around its marks.
func Of(short, whole string) bool {
	pieces := strings.Split(short, Mark)
	rest, starts := strings.CutPrefix(whole, pieces[0])
	rest, ends := strings.CutSuffix(rest, pieces[len(pieces)-1])
	for _, piece := range pieces[1:max(1, len(pieces)-1)] {
		var found bool
		if _, rest, found = strings.Cut(rest, piece); !found {
			return false
		}
	}
	return starts && ends
}

// Source returns the text that short is an excerpt of: one of texts, or failing
// that, the longest stretch of one that begins and ends as short does.
func Source(short string, texts []string) (source string, found bool) {
	if at := slices.IndexFunc(texts, func(text string) bool { return text != "" && Of(short, text) }); at >= 0 {
		return texts[at], true
	}
	const fewestBytes = 16 // fewer could stand in any text
	pieces := strings.Split(short, Mark)
	head, tail := pieces[0], pieces[len(pieces)-1]
	for _, text := range texts {
		start, end := strings.Index(text, head), strings.LastIndex(text, tail)
		if len(head)+len(tail) >= fewestBytes && start >= 0 && end >= start && Of(short, text[start:end+len(tail)]) {
			return text[start : end+len(tail)], true
		}
	}
	return "", false
}
