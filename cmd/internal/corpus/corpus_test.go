package corpus

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func readHome(t *testing.T, home string) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	err := filepath.WalkDir(home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[entry.Name()], err = os.ReadFile(path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

type record struct {
	Type    string
	Payload struct {
		Type, ID     string
		ForkedFromID string `json:"forked_from_id"`
		TurnID       string `json:"turn_id"`
		Message      string
		Output       json.RawMessage
		Item         struct {
			Type    string
			Content []struct{ Text string }
		}
		Info struct {
			Total struct {
				Tokens int64 `json:"total_tokens"`
			} `json:"total_token_usage"`
			Last struct {
				Tokens int64 `json:"total_tokens"`
			} `json:"last_token_usage"`
		}
	}
}

// recount derives a home's Truth from its files alone, for CommonWord only, and counts its forks.
func recount(t *testing.T, home string) (truth Truth, forks int) {
	t.Helper()
	truth.TurnsHolding = map[string]int{}
	failed := regexp.MustCompile(`exited with code [1-9]|exit_code\\":[1-9]|verification failed`)
	holds := regexp.MustCompile(`(^|[^a-zA-Z])test([^a-z]|$)|Test([^a-z]|$)`)
	prompt := func(text string) {
		truth.HumanTurns++
		if _, request, ok := strings.Cut(text, "## My request for Codex:"); ok {
			text = request
		}
		if holds.MatchString(text) {
			truth.TurnsHolding[CommonWord]++
		}
	}
	for name, data := range readHome(t, home) {
		truth.Sessions++
		truth.Bytes += int64(len(data))
		var id string
		var own bool
		var counter int64
		for line := range bytes.Lines(data) {
			var r record
			if err := json.Unmarshal(line, &r); err != nil {
				t.Fatalf("%s: %v in %.300s", name, err, line)
			}
			p := r.Payload
			switch {
			case id == "":
				id = p.ID
				if p.ForkedFromID != "" {
					forks++
				}
			case p.Type == "task_started":
				own = p.TurnID > id
			case !own:
			case p.Type == "user_message":
				prompt(p.Message)
			case p.Item.Type == "UserMessage":
				prompt(p.Item.Content[0].Text)
			case strings.HasSuffix(p.Type, "_call"):
				truth.ToolCalls++
			case failed.Match(p.Output):
				truth.ToolErrors++
			case p.Type == "token_count" && p.Info.Total.Tokens != counter:
				counter = p.Info.Total.Tokens
				truth.OwnTokens += p.Info.Last.Tokens
			}
		}
	}
	return truth, forks
}

func checkTruth(t *testing.T, g *Generator) (forks int) {
	t.Helper()
	want, forks := recount(t, g.home)
	got := g.Truth()
	got.TurnsHolding = map[string]int{CommonWord: got.TurnsHolding[CommonWord]}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Truth{}, "LastEdited", "LastCommit")); diff != "" {
		t.Errorf("Truth differs from the files (-files +truth):\n%s", diff)
	}
	return forks
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTruthMatchesTheFiles(t *testing.T) {
	g := New(t.TempDir(), 7)
	g.Forks = 0.5
	must(t, g.Fill(12<<20))
	must(t, g.FillTiny(5))
	must(t, g.FillCalls(200))
	must(t, g.FillChain(3))
	_, err := g.FillOne(4 << 20)
	must(t, err)
	live := g.Live()
	for range 3 {
		live.Turn()
		live.Ask("go on")
		live.Streak(2, 3)
		live.Answer("done")
		must(t, live.Flush())
	}
	if forks := checkTruth(t, g); forks == 0 {
		t.Error("no fork was written")
	}
}

func TestSeedDecidesEveryByte(t *testing.T) {
	generate := func(seed uint64) map[string][]byte {
		home := t.TempDir()
		must(t, New(home, seed).Fill(1<<20))
		return readHome(t, home)
	}
	first := generate(1)
	if !cmp.Equal(first, generate(1), cmp.Comparer(bytes.Equal)) {
		t.Error("one seed gave two homes")
	}
	if cmp.Equal(first, generate(2), cmp.Comparer(bytes.Equal)) {
		t.Error("two seeds gave one home")
	}
}
