package codex

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/codex/internal/excerpt"
	"github.com/codexd/codexd/adapter/codex/internal/lines"
	"github.com/codexd/codexd/adapter/codex/internal/outcome"
	"github.com/codexd/codexd/adapter/codex/internal/speech"
	"github.com/codexd/codexd/adapter/codex/internal/wire"
)

// Expand returns t with its excerpts replaced by the whole text, read from the
// records that they cite. It also returns how many stay as they were, because
// the file is gone or has changed. Images and ciphertext stay out.
func Expand(t adapter.Transcript) (whole adapter.Transcript, left int) {
	spans := t.WithContext()
	wanted := map[string][]gap{}
	for i := range spans {
		span := &spans[i]
		gaps := []gap{{span.Offset, &span.Text}}
		if span.Call != nil {
			span.Call = new(*span.Call)
			call := span.Call
			gaps = []gap{{span.Offset, &call.Input}, {span.Offset, &call.Command}, {call.OutputOffset, &call.Output}}
		}
		for _, g := range gaps {
			if excerpt.IsCut(*g.text) {
				wanted[span.File] = append(wanted[span.File], g)
				left++
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(wanted)) {
		left -= fill(path, wanted[path])
	}
	return adapter.NewTranscript(t.Session, t.Counter, spans), left
}

// A gap is an excerpt, and where its record starts.
type gap struct {
	offset int64
	text   *string
}

func fill(path string, gaps []gap) (filled int) {
	file, err := Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	slices.SortFunc(gaps, func(a, b gap) int { return cmp.Compare(a.offset, b.offset) })
	recordAt, release := recordReader(file)
	defer release()
	var record wire.Record
	var texts []string
	for i, g := range gaps {
		if i == 0 || g.offset != gaps[i-1].offset {
			if texts = nil; record.Decode(wire.Trim(recordAt(g.offset))) {
				texts = textsOf(&record.Payload)
			}
		}
		if at := slices.IndexFunc(texts, func(text string) bool { return excerpt.Of(*g.text, text) }); at >= 0 {
			*g.text = excerpt.WithoutBlobs(texts[at])
			filled++
		}
	}
	return filled
}

// recordReader returns a function that reads the records at rising offsets, and
// gives nil where there is none.
func recordReader(file *File) (recordAt func(offset int64) []byte, release func()) {
	var reader *lines.Reader
	release = func() {
		if reader != nil {
			reader.Release()
		}
	}
	return func(offset int64) []byte {
		if reader == nil || !file.Name.Compressed && reader.Cursor.Offset != offset {
			stream, err := file.From(offset)
			if err != nil {
				return nil
			}
			if file.Name.Document {
				var item json.RawMessage
				_ = json.NewDecoder(io.LimitReader(stream, maxWholeDocument)).Decode(&item) // stays nil
				return item
			}
			release()
			reader = lines.NewReader(stream, lines.Cursor{Offset: offset})
		}
		for {
			if line, err := reader.Next(); err != nil || line.Offset >= offset {
				return line.Text
			}
		}
	}, release
}

// textsOf returns each text in a record that a span may hold an excerpt of,
// the barest first.
func textsOf(p *wire.Payload) []string {
	name, input := callOf(p)
	parts, output := wire.Parts(p.Content), outputParts(p.Output)
	message, _ := speech.Judge(parts, p.Passthrough.Labels)
	request, _ := speech.Unwrap(message)
	brief, _ := speech.AgentMessage(wire.Join(parts, ""))
	texts := []string{
		input, outcome.ReadInput(name, input).Command, request, brief, wire.Join(parts, "\n"),
		speech.Summary(wire.String(p.Message)), wire.Join(wire.Parts(p.Item.Content), ""),
	}
	joined := joinOutput(output)
	printed, body := scriptOutput(outcome.Read("shell", joined, 0).Body, output)
	texts = append(texts, body, joined)
	for _, result := range printed {
		texts = append(texts, result.Body)
	}
	for _, work := range []*wire.Work{&p.Work, &p.Item.Work} {
		for _, kind := range []workKind{commandWork, patchWork, mcpWork} {
			in, out := describeWork(&adapter.Call{}, kind, work, wire.String)
			texts = append(texts, in, out)
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return strings.TrimSpace(text) == "" })
}
