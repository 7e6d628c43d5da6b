package ingest

import (
	"io"

	"github.com/codexd/codexd/adapter/codex"
)

// stoppable is a file whose reads fail once the ingester closes. One line, or
// one comparison with a cursor, can be gigabytes long.
type stoppable struct {
	file *codex.File
	by   *reader
}

func (s stoppable) From(offset int64) (io.Reader, error) {
	stream, err := s.file.From(offset)
	return stoppableStream{stream, s.by}, err
}

type stoppableStream struct {
	stream io.Reader
	by     *reader
}

func (s stoppableStream) Read(p []byte) (int, error) {
	if err := s.by.ctx.Err(); err != nil {
		s.by.interrupted = true
		return 0, err
	}
	return s.stream.Read(p)
}
