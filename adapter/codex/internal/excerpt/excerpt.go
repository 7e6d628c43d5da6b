// Package excerpt shortens session text for storage. Every cut is marked, and
// no result keeps the memory of a longer text alive.
package excerpt

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	markOpen  = "[… "
	markClose = " bytes cut …]"
	// blobLength is the length from which an unbroken run of base64 is taken
	// for an image or ciphertext.
	blobLength = 160
)

// IsCut reports whether text bears the mark of a cut.
func IsCut(text string) bool { return strings.Contains(text, markClose) }

// Head returns text, or its first limit bytes and a mark.
func Head(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head := text[:runeStart(text, limit)]
	return head + mark(len(text)-len(head))
}

// Ends returns text, or about limit bytes of its two ends around a mark. The
// end of an output is where the error usually is. Blobs are left out.
func Ends(text string, limit int) string {
	if len(text) <= limit {
		return strings.Clone(WithoutBlobs(text))
	}
	head, tail := text[:runeStart(text, limit/2)], text[runeStart(text, len(text)-limit/2):]
	cut := len(text) - len(head) - len(tail)
	// A blob that the cut runs through is judged by its whole length.
	if n := trailingRun(head); n+leadingRun(text[len(head):]) >= blobLength {
		head, cut = head[:len(head)-n], cut+n
	}
	if n := leadingRun(tail); n+trailingRun(text[:len(text)-len(tail)]) >= blobLength {
		tail, cut = tail[n:], cut+n
	}
	return WithoutBlobs(head) + mark(cut) + WithoutBlobs(tail)
}

// WithoutBlobs replaces long runs of base64, and ciphertext, with a mark.
func WithoutBlobs(text string) string {
	var out strings.Builder
	kept := 0
	for at := 0; at < len(text); at++ {
		start := at
		for at < len(text) && isBase64[text[at]] {
			at++
		}
		if run := text[start:at]; len(run) >= 32 && isBlob(text[:start], run) {
			out.WriteString(text[kept:start])
			out.WriteString(mark(len(run)))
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
	pieces := strings.Split(text, intro)
	for i, piece := range pieces[1:] {
		if n := strings.IndexFunc(piece+" ", func(r rune) bool { return r > 127 || !isBase64[r] }); n >= blobLength {
			pieces[i+1] = mark(n) + piece[n:]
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
	for n < len(text) && n < 1024 && isBase64[text[n]] {
		n++
	}
	return n
}

func trailingRun(text string) (n int) {
	for n < len(text) && n < 1024 && isBase64[text[len(text)-1-n]] {
		n++
	}
	return n
}

func mark(n int) string { return markOpen + strconv.Itoa(n) + markClose }

func runeStart(text string, at int) int {
	for at > 0 && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

// Of reports whether short is an excerpt of whole: the same text around its
// marks, and as many bytes cut as they say.
func Of(short, whole string) bool {
	for {
		before, rest, found := strings.Cut(short, markOpen)
		if !found {
			return short == whole
		}
		digits, after, _ := strings.Cut(rest, markClose)
		cut, err := strconv.Atoi(digits)
		if err != nil || cut < 0 { // the text's own words, not a mark
			before, after, cut = before+markOpen, rest, 0
		}
		if !strings.HasPrefix(whole, before) || len(whole)-len(before) < cut {
			return false
		}
		short, whole = after, whole[len(before)+cut:]
	}
}
