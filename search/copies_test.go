package search

import (
	"encoding/json"
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/codexd/codexd/index"
)

func TestCopiesFoldIntoTheOriginal(t *testing.T) {
	for name, fork := range map[string]func(*thread, string) *thread{"copied": (*thread).copy, "referred to": (*thread).refer} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			root := w.thread("root", "").ask("design", "continue")
			child := fork(root, "child").ask("vary").compact("design", "continue", "vary")
			root.ask("continue").compact("design", "continue")
			grandchild := fork(child, "grandchild").ask("design")
			w.save(grandchild, root, child)

			all := []string{"grandchild: design", "root: continue", "child: vary +grandchild", "root: continue +child +grandchild", "root: design +child +grandchild"}
			equal(t, "by default", w.hits(Query{}), all)
			equal(t, "excluded", w.hits(Query{Inherited: exclude}), all)
			equal(t, "only", len(w.hits(Query{Inherited: only})), 5)
			equal(t, "only one text", w.hits(Query{Text: "vary", Inherited: only}), []string{"grandchild: vary <pre-task-prefix from child>"})
			equal(t, "in a fork", w.hits(Query{Text: "vary", Filter: index.Filter{Session: child.id}}), []string{"child: vary +grandchild"})
			equal(t, "what it inherited", len(w.hits(Query{Filter: index.Filter{Session: child.id}})), 3)
			equal(t, "and without that", len(w.hits(Query{Inherited: exclude, Filter: index.Filter{Session: child.id}})), 1)
		})
	}
}

func TestOneCopyStandsForAnAbsentOriginal(t *testing.T) {
	w := newWorld(t)
	root := w.thread("root", "").ask("design")
	first, second := root.copy("first").ask("a").compact("design", "a"), root.copy("second")
	stranger := w.thread("stranger", "").ask("design")
	w.save(second, first, stranger)
	equal(t, "without the parent", w.hits(Query{Text: "design"}), []string{"stranger: design", "first: design <pre-task-prefix from nowhere>"})
	equal(t, "who carries it", w.search(Query{Text: "design"}).Hits[1].InheritedBy, []string{first.id, second.id})
	equal(t, "under a filter", w.hits(Query{Filter: index.Filter{Cwd: "/work/second"}}), []string{"second: design <pre-task-prefix from nowhere>"})
	equal(t, "excluded", w.hits(Query{Text: "design", Inherited: exclude}), []string{"stranger: design"})
	w.save(root)
	equal(t, "once it arrives", w.hits(Query{Text: "design"}), []string{"stranger: design", "root: design +first +second"})
}

func TestTheCapHidesNothingFromSearch(t *testing.T) {
	w := newWorld(t)
	root := w.thread("root", "")
	for i := range 260 {
		root.ask(fmt.Sprint("turn ", i))
	}
	w.save(root.copy("fork"))
	equal(t, "hits", len(w.hits(Query{Text: "turn"})), 260)
}

func TestAShortenedCopyIsNewsOnlyWithoutItsOriginal(t *testing.T) {
	const remnant = "the log starts…500 tokens truncated…and ends"
	whole := "the log starts " + strings.Repeat("here ", 9) + "and ends"
	w := newWorld(t)
	w.save(w.thread("s", "").ask(whole).compact(remnant), w.thread("alone", "").compact(remnant))
	equal(t, "hits", w.hits(Query{Text: "log", Sort: byRecent}), []string{"alone: " + remnant + " <compacted from nowhere>", "s: " + whole})
}

func TestRolledBackTurnsStayMarked(t *testing.T) {
	w := newWorld(t)
	root := w.thread("root", "").ask("kept", "undone").line("event_msg", `{"type":"thread_rolled_back","num_turns":1}`)
	w.save(root, root.copy("fork"))
	equal(t, "hits", w.hits(Query{}), []string{"root: undone (rolled back)", "root: kept +fork"})
}

func TestARewrittenFileLeavesNoOldText(t *testing.T) {
	w := newWorld(t)
	s := w.thread("s", "").ask("my secret", "hello")
	equal(t, "before", w.save(s).texts(Query{Text: "secret"}), []string{"my secret"})
	s.lines = strings.Replace(s.lines, "my secret", "my xxxxxx", 1)
	equal(t, "after", w.save(s).texts(Query{Text: "my"}), []string{"my xxxxxx"})
	w.must(w.index.Check(t.Context()))
}

func TestAnyOrderOfFilesGivesTheSameHits(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "15"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			equal(t, name, flag.Set(name, value), nil)
		}
	}
	rapid.Check(t, func(r *rapid.T) {
		forward, shuffled := newWorld(t), newWorld(t)
		threads, typed := []*thread{forward.thread("0", "")}, 0
		for i := range rapid.IntRange(1, 14).Draw(r, "steps") {
			s, text := rapid.SampledFrom(threads).Draw(r, "thread"), rapid.SampledFrom([]string{"go on", "go left now", "stop"}).Draw(r, "text")
			switch rapid.IntRange(0, 3).Draw(r, "step") {
			case 0:
				threads = append(threads, s.copy(fmt.Sprint(i)))
			case 1:
				threads = append(threads, s.refer(fmt.Sprint(i)))
			case 2:
				s.ask(text).compact(text)
				typed++
			default:
				s.ask(text)
				typed++
			}
		}
		forward.save(threads...)
		for _, s := range rapid.Permutation(threads).Draw(r, "order") {
			shuffled.save(s).search(Query{}) // each file in a segment of its own
		}
		if hits := forward.search(Query{}).Hits; len(hits) != typed {
			r.Fatalf("%d hits for %d turns typed", len(hits), typed)
		}
		for _, query := range []Query{{}, {Text: "go"}, {Inherited: only}} {
			if got, want := encoded(r, shuffled.search(query)), encoded(r, forward.search(query)); got != want {
				r.Fatalf("%+v:\n%s\n%s", query, got, want)
			}
		}
	})
}

func encoded(r *rapid.T, result Result) string {
	data, err := json.Marshal(result)
	if err != nil {
		r.Fatal(err)
	}
	return string(data)
}
