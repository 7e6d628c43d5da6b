package wire

import "golang.org/x/sys/cpu"

// skipText returns how many bytes at the start of text are surely the valid
// inside of a string. It never stops within an escape.
func skipText(text []byte) int {
	const blockSize = 32
	if len(text) < blockSize || !cpu.X86.HasAVX2 {
		return skipWords(text)
	}
	return skipBlocks(text)
}

// skipBlocks is skipText for 32 bytes at a time. It also passes the common
// escapes, of which a command's output has one every few dozen bytes.
//
//go:noescape
func skipBlocks(text []byte) int
