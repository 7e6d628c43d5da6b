package lines

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestACursorIsTheSameHoweverSeldomItIsAskedFor(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	all := make([]string, 2000)
	for i := range all {
		all[i] = strings.Repeat(string(rune('a'+i%26)), random.IntN(3)*random.IntN(probeSize)) + "\n"
	}
	reader := NewReader(strings.NewReader(strings.Join(all, "")), Cursor{})
	defer reader.Release()
	var want Cursor
	for _, text := range all {
		offset := want.Offset
		want.advance([]byte(text))
		want.Lines++
		line, err := reader.Next()
		if err != nil || line.Number != want.Lines || line.Offset != offset || line.End != want.Offset {
			t.Fatalf("line %d at %d is given as line %d at %d to %d: %v", want.Lines, offset, line.Number, line.Offset, line.End, err)
		}
		if random.IntN(50) == 0 && reader.Cursor() != want {
			t.Fatalf("the cursor is %+v, not %+v", reader.Cursor(), want)
		}
	}
}
