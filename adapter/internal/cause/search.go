package cause

import (
	"slices"
	"strings"
	"sync"

	"github.com/codexd/codexd/adapter"
)

// A signIndex lists the signs by a hash of the first four bytes of their
// phrases, so that one pass over an output looks for them all.
type signIndex struct {
	first [1 << 12]uint8 // a position in signs, plus one
	next  []uint8        // the same, for the next sign with that hash
}

var indexOfSigns = sync.OnceValue(func() *signIndex {
	index := &signIndex{next: make([]uint8, len(signs))}
	for i, s := range signs {
		slot := &index.first[hash(s.phrase)]
		index.next[i], *slot = *slot, uint8(i+1)
	}
	return index
})

// hash takes the first four bytes of text, in any case, to 12 bits.
func hash(text string) uint32 {
	four := uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24
	return (four | 0x20202020) * 2654435761 >> 20
}

// firstSign returns the earliest of the signs that output has in a message, and
// where. found is nil if it has none.
func firstSign(output string, onlyReads bool) (found *sign, position int) {
	index, best := indexOfSigns(), len(signs)
	for at := 0; at+4 <= len(output); at++ {
		for n := index.first[hash(output[at:at+4])]; n != 0; n = index.next[n-1] {
			if s := &signs[n-1]; int(n-1) < best && s.standsAt(output, at) && (!onlyReads || canStopReading(s.cause)) {
				found, position, best = s, at, int(n-1)
			}
		}
	}
	return found, position
}

// canStopReading reports whether a cause can be that of a command that only
// reads. If not, its words are those of the file that was printed.
func canStopReading(cause adapter.Cause) bool {
	switch cause {
	case adapter.CauseCredentials, adapter.CauseNetwork, adapter.CauseMissingModule, adapter.CausePatchMismatch:
		return false
	}
	return true
}

// standsAt reports whether the sign's phrase is at a position of output and
// reports an error there, as opposed to standing in quoted source, a warning or
// a test's assertion.
func (s *sign) standsAt(output string, at int) bool {
	const reach = 500 // bytes of the line that are looked at, on either side
	if end := at + len(s.phrase); end > len(output) || !strings.EqualFold(output[at:end], s.phrase) {
		return false
	}
	before := output[max(0, at-reach):at]
	start := strings.LastIndexByte(before, '\n')
	if start < 0 && at > reach {
		return false // a line this long is data
	}
	before = strings.ToLower(strings.TrimSpace(before[start+1:]))
	after, _, _ := strings.Cut(output[at:min(len(output), at+reach)], "\n")
	switch {
	case strings.HasPrefix(before, "+ "): // PowerShell quotes source so
		return containsAny(before, "+ categoryinfo", "+ fullyqualifiederrorid")
	case strings.HasPrefix(before, "#"), strings.HasPrefix(before, "//"):
		return false
	case s.cause == adapter.CauseNetwork && containsAny(before+after, "localhost", "127.0.0.1", "[::1]"):
		return false // a server on this machine is down
	}
	return !containsAny(before, "assert", "expect(", "warning:", "raise ", "except ", "print(", "echo ")
}

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
