// Package lines splits a rollout into lines in bounded memory.
package lines

import (
	"bytes"
	"hash/crc32"
	"io"
	"sync"
)

const (
	// Giant is the length past which a line is shrunk instead of held whole.
	Giant = 4 << 20

	readSize  = 256 << 10 // small enough to stay in the processor's cache
	probeSize = 512
)

var castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })

var buffers = sync.Pool{New: func() any { return new([readSize]byte) }}

// A Line is the bytes up to a line feed.
type Line struct {
	Text   []byte // valid until the next call to Next
	Offset int64
}

// Reader yields the complete lines of a stream. Only LF ends a line.
type Reader struct {
	Cursor Cursor // just past the last line returned

	source     io.Reader
	pooled     *[readSize]byte
	buffer     []byte
	start, end int
	err        error
	pending    int64
}

// NewReader returns a reader of source, which is positioned at the cursor.
func NewReader(source io.Reader, at Cursor) *Reader {
	pooled := buffers.Get().(*[readSize]byte)
	return &Reader{Cursor: at, source: source, pooled: pooled, buffer: pooled[:]}
}

// Release gives up the reader's buffer.
func (r *Reader) Release() { buffers.Put(r.pooled) }

// Pending returns how many bytes followed the last line feed when Next failed.
func (r *Reader) Pending() int64 { return r.pending }

// Next returns the next line, or io.EOF. An unterminated tail is not a line:
// its writer may be in the middle of it.
func (r *Reader) Next() (Line, error) {
	searched := 0
	for {
		held := r.buffer[r.start:r.end]
		if at := bytes.IndexByte(held[searched:], '\n'); at >= 0 {
			whole := held[:searched+at+1]
			line := Line{whole[:len(whole)-1], r.Cursor.Offset}
			r.Cursor.advance(whole)
			r.Cursor.Lines++
			r.start += len(whole)
			return line, nil
		}
		searched = len(held)
		if searched >= Giant {
			return r.giant()
		}
		if r.err != nil {
			r.pending = int64(searched)
			return Line{}, r.err
		}
		r.fill()
	}
}

func (r *Reader) fill() {
	held := r.buffer[r.start:r.end]
	if len(held) == len(r.buffer) {
		r.buffer = make([]byte, min(4*len(held), Giant))
	}
	r.start, r.end = 0, copy(r.buffer, held)
	var n int
	n, r.err = r.source.Read(r.buffer[r.end:min(r.end+readSize, len(r.buffer))])
	r.end += n
}

func (r *Reader) giant() (Line, error) {
	var small Shrinker
	cursor := r.Cursor
	for {
		piece := r.buffer[r.start:r.end]
		at := bytes.IndexByte(piece, '\n')
		if at >= 0 {
			piece = piece[:at+1]
		}
		r.start += len(piece)
		cursor.advance(piece)
		_, _ = small.Write(piece) // never fails
		if at >= 0 {
			line := Line{small.Bytes(), r.Cursor.Offset}
			cursor.Lines++
			r.Cursor = cursor
			return line, nil
		}
		if r.err != nil {
			r.pending = cursor.Offset - r.Cursor.Offset
			return Line{}, r.err
		}
		r.fill()
	}
}
