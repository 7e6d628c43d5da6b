package layout_test

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/cmd/codexd/internal/layout"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line is parsed later, and wins
	os.Exit(m.Run())
}

func TestContextChangesNoOwnMessageOfATranscript(t *testing.T) {
	work := []adapter.Span{ask("fix it"), ask("thanks"), reply("done"), run("make", adapter.OutcomeOK, ""), run("make", adapter.OutcomeFailed, "error 7")}
	context := []adapter.Span{spawn("/root/child")}
	for _, s := range append(slices.Clip(work), adapter.Span{Type: adapter.TypeCompaction, Text: "summary", Compaction: &adapter.Compaction{}}) {
		context = append(context, inherited(adapter.FromPrefix, s), inherited(adapter.FromCompaction, s))
	}
	rapid.Check(t, func(t *rapid.T) {
		ownMessages := func(whole adapter.Transcript) []string {
			var out strings.Builder
			if err := layout.WriteTranscript(&out, whole, time.UTC); err != nil {
				t.Fatal(err)
			}
			return slices.DeleteFunc(strings.Split(strings.TrimSpace(out.String())+"\n\n", "## "), func(part string) bool {
				return strings.HasPrefix(part, "You (inherited)")
			})
		}
		own := transcript(rapid.SliceOfN(rapid.SampledFrom(work), 0, 25).Draw(t, "work")...)
		spans := own.Own()
		for i, s := range rapid.SliceOfN(rapid.SampledFrom(context), 1, 6).Draw(t, "context") {
			s.Session, s.Rollout, s.Step = "s", "s", 1000+i
			spans = slices.Insert(spans, rapid.IntRange(0, len(spans)).Draw(t, "place"), s)
		}
		if diff := cmp.Diff(ownMessages(own), ownMessages(adapter.NewTranscript(own.Session, nil, spans))); diff != "" {
			t.Fatalf("context changed the transcript (-without +with):\n%s", diff)
		}
	})
}
