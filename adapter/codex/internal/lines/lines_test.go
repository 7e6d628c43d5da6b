package lines

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func FuzzReader(f *testing.F) {
	f.Add([]byte("a\r\n\nb\u2028c\n\x00\x00tail"))
	f.Add([]byte("\n"))
	f.Add(bytes.Repeat([]byte("x"), 2000))
	f.Fuzz(func(t *testing.T, data []byte) {
		reader := NewReader(iotest.DataErrReader(iotest.HalfReader(bytes.NewReader(data))), Cursor{})
		defer reader.Release()
		pieces := bytes.Split(data, []byte("\n"))
		for _, want := range pieces[:len(pieces)-1] {
			if line, err := reader.Next(); err != nil || !bytes.Equal(line.Text, want) || !bytes.HasPrefix(data[line.Offset:], want) {
				t.Fatalf("got %q at %d (%v), want %q", line.Text, line.Offset, err, want)
			}
		}
		if _, err := reader.Next(); !errors.Is(err, io.EOF) || reader.Pending() != int64(len(pieces[len(pieces)-1])) {
			t.Fatalf("ended with %v and %d bytes pending", err, reader.Pending())
		}
		if same, err := reader.Cursor().Holds(from(data), false); !same || err != nil {
			t.Fatalf("the cursor does not hold for its own bytes: %v", err)
		}
	})
}

func from(data []byte) func(int64) (io.Reader, error) {
	return func(offset int64) (io.Reader, error) { return bytes.NewReader(data[min(int(offset), len(data)):]), nil }
}

func TestCursorNoticesChangedBytes(t *testing.T) {
	data := bytes.Repeat([]byte("0123456789"), 500)
	var cursor Cursor
	cursor.advance(data)
	changed := func(at int) []byte { return slices.Replace(slices.Clone(data), at, at+1, '!') }
	for name, c := range map[string]struct {
		data            []byte
		quick, thorough bool
	}{
		"grown":     {append(slices.Clone(data), "more"...), true, true},
		"head":      {changed(3), false, false},
		"middle":    {changed(2500), true, false},
		"tail":      {changed(4999), false, false},
		"truncated": {data[:4999], false, false},
	} {
		quick, _ := cursor.Holds(from(c.data), false)
		thorough, _ := cursor.Holds(from(c.data), true)
		if quick != c.quick || thorough != c.thorough {
			t.Errorf("%s: holds at its ends %t and whole %t", name, quick, thorough)
		}
	}
}

func TestAGiantLineTakesBoundedMemory(t *testing.T) {
	const size = 64 << 20
	block := bytes.Repeat([]byte("A"), 1<<20)
	parts := []io.Reader{strings.NewReader(`{"image_url":"`)}
	for range size / len(block) {
		parts = append(parts, bytes.NewReader(block))
	}
	reader := NewReader(io.MultiReader(append(parts, strings.NewReader(`","text":"found"}`+"\nnext\n"))...), Cursor{})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	line, err := reader.Next()
	runtime.ReadMemStats(&after)
	var got struct{ Text string }
	if err != nil || json.Unmarshal(line.Text, &got) != nil || got.Text != "found" {
		t.Fatalf("got %d bytes with text %q, and %v", len(line.Text), got.Text, err)
	}
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > size/4 {
		t.Errorf("allocated %d bytes", allocated)
	}
	if line, _ = reader.Next(); string(line.Text) != "next" || line.Offset < size {
		t.Errorf("then got %q at %d", line.Text, line.Offset)
	}
}

func FuzzShrinker(f *testing.F) {
	f.Add(`\`, 3000, 7)
	f.Add("\"a\x1b", 900, 1)
	f.Add("穿", 5000, 4096)
	f.Fuzz(func(t *testing.T, unit string, repeats, piece int) {
		type record struct{ Before, Output, After string }
		whole := record{"a", strings.Repeat(unit[:min(len(unit), 16)], min(max(repeats, 0), 8000)), `z"\`}
		data, err := json.Marshal(whole)
		if err != nil {
			t.Fatal(err)
		}
		var small Shrinker
		for chunk := range slices.Chunk(data, max(piece, 1)) {
			_, _ = small.Write(chunk)
		}
		var got record
		if err := json.Unmarshal(small.Bytes(), &got); err != nil || got.Before != whole.Before || got.After != whole.After || len(small.Bytes()) > 4*otherEnd {
			t.Fatalf("shrank to %q: %v", small.Bytes(), err)
		}
	})
}
