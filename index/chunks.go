package index

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index/internal/codec"
)

const (
	chunkSize = 128 << 10 // before compression
	// A live session's small batches join its last chunk while that is smaller
	// than this when compressed. Alone they would hardly compress at all.
	joinBelow = 7 << 10
)

// A chunk is a run of span versions, in the order in which they were committed.
type chunk struct {
	chunkHead
	line  []byte // its spans, if it may join the chunk before
	frame []byte // otherwise that, compressed
}

type chunkHead struct {
	firstStep, lastStep uint64
	latest              adapter.Instant
	lines               uint64
	deeds               uint64 // see [Change.Deeds]
}

const chunkHeadSize = 5 * 8

func (h chunkHead) encode() []byte {
	return numbers(h.firstStep, h.lastStep, uint64(h.latest), h.lines, h.deeds)
}

func decodeChunkHead(value []byte) chunkHead {
	return chunkHead{number(value, 0), number(value, 1), adapter.Instant(number(value, 2)), number(value, 3), number(value, 4)}
}

func (h *chunkHead) include(other chunkHead) {
	h.firstStep, h.lastStep = min(h.firstStep, other.firstStep), max(h.lastStep, other.lastStep)
	h.latest, h.lines, h.deeds = max(h.latest, other.latest), h.lines+other.lines, h.deeds+other.deeds
}

func encodeChunks(spans []adapter.Span, appending bool) []chunk {
	var chunks []chunk
	for len(spans) > 0 {
		c := chunk{chunkHead: chunkHead{firstStep: math.MaxUint64, lines: 1}}
		n := 0
		for size := 0; n < len(spans) && size < chunkSize; n++ {
			span := &spans[n]
			c.include(chunkHead{uint64(span.Step), uint64(span.Step), max(span.Start, span.End), 0, flags(isDeed(span))})
			if size += 50 + len(span.Text); span.Call != nil {
				size += len(span.Call.Input) + len(span.Call.Output) + len(span.Call.Command)
			}
		}
		line := packSpans(spans[:n])
		if spans = spans[n:]; appending && len(chunks) == 0 && len(line) < chunkSize/8 {
			c.line = line
		} else {
			c.frame = compressLines(line)
		}
		chunks = append(chunks, c)
	}
	return chunks
}

// addChunk appends to a file's spans. A live file's go into the journal at once;
// a staged one's when it is swapped in.
func (t tx) addChunk(file uint64, c chunk, live bool) {
	position, last := t.lastChunk(file)
	head := c.chunkHead
	if c.frame == nil {
		lines := [][]byte{c.line}
		if live && last != nil && len(last) < joinBelow {
			position--
			head.include(decodeChunkHead(last))
			lines = append(chunkLines(last), c.line)
		}
		c.frame = compressLines(lines...)
	}
	t.put(chunksBucket, numbers(file, position), append(head.encode(), c.frame...))
	if live {
		t.journal(journalEntry{file: file, chunk: position, line: head.lines - 1, latest: c.latest, deeds: c.deeds})
	}
}

// lastChunk returns how many chunks a file has, and the last of them.
func (t tx) lastChunk(file uint64) (count uint64, last []byte) {
	for key, value := range t.before(chunksBucket, numbers(file+1)) {
		if number(key, 0) == file {
			return number(key, 1) + 1, value
		}
		break
	}
	return 0, nil
}

// chunks returns all of a file's chunks. Keys have no checksum, so they are counted.
func (t tx) chunks(file *File) (chunks [][]byte) {
	for _, value := range t.under(chunksBucket, numbers(file.Number)) {
		chunks = append(chunks, value)
	}
	if uint64(len(chunks)) != file.Chunks {
		sound(fmt.Errorf("file %d has lost a chunk", file.Number))
	}
	return chunks
}

func chunkText(value []byte) []byte {
	text, err := codec.Decompress(value[chunkHeadSize:])
	sound(err)
	return text
}

// chunkLines returns a chunk's batches, each of which stands behind its length.
func chunkLines(value []byte) (lines [][]byte) {
	for text := chunkText(value); len(text) > 0; {
		length, size := binary.Uvarint(text)
		lines, text = append(lines, text[size:][:length]), text[size:][length:]
	}
	return lines
}

func compressLines(lines ...[]byte) []byte {
	var text []byte
	for _, line := range lines {
		text = append(binary.AppendUvarint(text, uint64(len(line))), line...)
	}
	return codec.Compress(text)
}

// sharedFrom is the length from which a person's text is left out of its span,
// and read from texts. Shorter ones are cheap to have twice, which helps salvage.
const sharedFrom = 1 << 10

func packSpans(spans []adapter.Span) []byte {
	return codec.Spans(spans, func(s *adapter.Span) bool {
		return len(s.Text) >= sharedFrom && adapter.IsHuman(*s) && !isBlank(s.Text)
	})
}

// withTexts fills in the long texts of a file's spans.
func (t tx) withTexts(file uint64, spans []adapter.Span) []adapter.Span {
	for i, span := range spans {
		if adapter.IsHuman(span) && span.Text == "" {
			spans[i].Text = t.text(number(t.get(turnsBucket, numbers(file, uint64(span.Step))), 0))
		}
	}
	return spans
}

func chunkSpans(value []byte) (spans []adapter.Span) {
	for _, line := range chunkLines(value) {
		spans = append(spans, codec.FromSpans(line)...)
	}
	return spans
}

// versions returns every stored version of a file's spans, oldest first.
func (t tx) versions(file *File) (spans []adapter.Span) {
	for _, value := range t.chunks(file) {
		spans = append(spans, chunkSpans(value)...)
	}
	return t.withTexts(file.Number, spans)
}

// latest reduces versions to the newest of each span, in step order.
func latest(versions []adapter.Span) []adapter.Span {
	slices.Reverse(versions)
	slices.SortStableFunc(versions, func(a, b adapter.Span) int { return a.Step - b.Step })
	return slices.CompactFunc(versions, func(a, b adapter.Span) bool { return a.Step == b.Step })
}

// Span returns the newest version of one of a file's spans.
func (v *View) Span(file *File, step int) (span adapter.Span, found bool) {
	for key, value := range v.tx.before(chunksBucket, numbers(file.Number+1)) {
		if number(key, 0) != file.Number {
			break
		}
		if head := decodeChunkHead(value); uint64(step) < head.firstStep || uint64(step) > head.lastStep {
			continue
		}
		if !bytes.Equal(v.lastChunk.key, key) {
			v.lastChunk.key, v.lastChunk.spans = key, v.tx.withTexts(file.Number, chunkSpans(value))
		}
		for _, span := range slices.Backward(v.lastChunk.spans) {
			if span.Step == step {
				file.Place(&span)
				return span, true
			}
		}
	}
	return span, false
}
