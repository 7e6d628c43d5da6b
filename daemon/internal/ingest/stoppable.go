package ingest

import (
	"io"
	"time"

	"github.com/codexd/codexd/adapter/codex"
)

// givingWay is about ten times the work that one read brings, so that a backfill
// leaves the cores to a request, yet ends however many there are.
const givingWay = 10 * time.Millisecond

// stoppable is a file whose reads slow down for requests, and fail once the
// ingester closes. One line, or one comparison with a cursor, can be gigabytes long.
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
	if !s.by.urgent && s.by.answering.Load() > 0 {
		time.Sleep(givingWay)
	}
	return s.stream.Read(p)
}
