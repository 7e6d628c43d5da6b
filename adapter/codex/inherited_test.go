package codex

import (
	"fmt"
	"strings"
	"testing"

	"github.com/codexd/codexd/adapter"
)

func TestLifecycleSpansAreNoToolCalls(t *testing.T) {
	scan, fix := v7(2, 7), v7(3, 8)
	transcript := legacy(v7(0, 1), "").start(v7(1, 2)).ask("delegate").
		call("c1", "spawn_agent", `{"agent_type":"explorer"}`).output("c1", fmt.Sprintf(`{"agent_id":%q,"nickname":"Owl"}`, scan)).
		call("c2", "spawn_agent", `{}`).activity("started", fix, "/root/fix").output("c2", `{"task_name":"/root/fix"}`).
		run("ls", 0, "").activity("interacted", fix, "/root/fix").activity("completed", fix, "/root/fix").
		activity("interacted", v7(4, 9), "/root/fix/helper").read(t)

	var tools int
	for _, record := range transcript.Records(0) {
		if record.Kind == adapter.KindTool {
			tools++
		}
	}
	equal(t, "TOOL spans", tools, 3)
	equal(t, "tool_calls", transcript.Session.ToolCalls, 3)
	equal(t, "subagents", transcript.Session.Subagents, 2)
	var got [][]any
	for _, record := range named(transcript.Records(0), "subagent.lifecycle") {
		a := record.Attributes
		got = append(got, []any{record.Kind, a.Get(adapter.AttrToolName), a.Get(adapter.AttrSynthesized), a.Get(adapter.AttrSubagentThreadID),
			a.Get(adapter.AttrSubagentType), a.Get(adapter.AttrAgentName), a.Get(adapter.AttrSynthesizedFrom)})
	}
	equal(t, "lifecycle spans", got, [][]any{
		{adapter.KindAgent, nil, true, scan, "explorer", "Owl", "codex.spawn_agent_output"},
		{adapter.KindAgent, nil, true, fix, "fix", "/root/fix", "codex.sub_agent_activity"},
	})
}

func TestCopiedPrefixLeavesTheChildUntouched(t *testing.T) {
	parent, child := v7(0, 1), v7(5, 2)
	prefix := func(f *tape) *tape {
		return f.clock(2).start(v7(1, 3)).user("first quote").user("second quote").run("make", 2, "broken").
			compact("summary one", 1, "first quote", "second quote").compact("summary two", 2, "first quote", "second quote")
	}
	for name, c := range map[string]struct {
		file      *tape
		turn      string
		firstLine int
	}{
		"by turn id":   {prefix(legacy(child, forkOf(parent)+spawnedBy(parent, 1)).header(parent, "")), v7(10, 4), 4},
		"by ordinal":   {prefix(paginated(child, forkOf(parent)+spawnedBy(parent, 1)+`,"subagent_history_start_ordinal":9`).header(parent, "")), "t", 4},
		"by two heads": {prefix(legacy(child, spawnedBy(parent, 1)).header(parent, "")), v7(10, 4), 4},
		"by own id":    {prefix(legacy(child, spawnedBy(parent, 1))), child, 3},
	} {
		t.Run(name, func(t *testing.T) {
			transcript := c.file.clock(10).start(c.turn).ask("the brief").run("ls", 0, "").reply("done").clock(15).complete().read(t)
			equal(t, "prompts", asks(transcript.WithContext()),
				[]string{"pre-task-prefix human first quote", "pre-task-prefix human second quote", "agent the brief"})
			records := transcript.Records(0)
			equal(t, "cited line", named(records, "user.prompt")[0].Attributes.Get(adapter.AttrSourceLine), any(int64(c.firstLine)))
			var compactions [][]any
			for _, record := range named(records, "session.compacted") {
				a := record.Attributes
				compactions = append(compactions, []any{a.Get(adapter.AttrContent), a.Get(adapter.AttrCompactionWindowID), a.Get(adapter.AttrInherited)})
			}
			equal(t, "compactions", compactions, [][]any{{"summary one", "window-1", true}, {"summary two", "window-2", true}})
			s := transcript.Session
			equal(t, "own work", []any{s.Subject, s.HumanTurns, s.ToolCalls, s.ToolErrors, s.Compactions, s.StartedAt, s.EndedAt},
				[]any{adapter.Optional("the brief"), 0, 1, 0, 0, at(10).OrNil(), at(15).OrNil()})
		})
	}
}

func TestLegacyForkResumedByANewerCodexLosesNoTurn(t *testing.T) {
	parent, fork := v7(0, 1), v7(5, 2)
	settings := func(thread string) string { return fmt.Sprintf(`,"thread_id":%q`, thread) }
	f := legacy(fork, forkOf(parent)).header(parent, "").event("thread_settings_applied", settings(parent)).clock(1).turn("theirs").
		clock(6).turn("ours, before the upgrade").event("thread_settings_applied", settings(fork)).clock(7).turn("ours, after it")
	equal(t, "prompts", asks(f.read(t).WithContext()),
		[]string{"pre-task-prefix human theirs", "human ours, before the upgrade", "human ours, after it"})
}

func TestUndatedForkIsComparedWithItsParent(t *testing.T) {
	const version = `,"cli_version":"0.77.0"`
	parent := legacy(v7(0, 1), version).ask("one").reply("1").ask("continue").reply("2")
	fork := legacy(v7(5, 2), version).raw(parent.lines[:4]...).ask("continue").reply("another answer").clock(6).turn("resumed by a newer Codex")

	transcript := fork.read(t, parent)
	equal(t, "with the parent", asks(transcript.WithContext()), []string{"pre-task-prefix human one", "human continue", "human resumed by a newer Codex"})
	equal(t, "known", transcript.Session.BoundaryUnknown, false)
	equal(t, "without it", fork.read(t).Session.BoundaryUnknown, true)
}

func TestMigratedSubagentKeepsItsWork(t *testing.T) {
	parent, child := v7(0, 1), v7(5, 2)
	const atTheEnd = `,"subagent_history_start_ordinal":99`
	forked := paginated(child, forkOf(parent)+spawnedBy(parent, 1)+atTheEnd).clock(1).turn("theirs").clock(6).turn("brief")
	equal(t, "forked", asks(forked.read(t).WithContext()), []string{"pre-task-prefix human theirs", "agent brief"})
	trimmed := paginated(child, forkOf(parent)+spawnedBy(parent, 1)+atTheEnd).compact("", 1, "theirs").clock(6).turn("brief")
	equal(t, "with no item before its own turn", asks(trimmed.read(t).WithContext()), []string{"compacted human theirs", "agent brief"})
	fresh := paginated(child, spawnedBy(parent, 1)+atTheEnd).clock(6).turn("brief")
	equal(t, "fresh", asks(fresh.read(t).WithContext()), []string{"agent brief"})
}

func TestInheritedCap(t *testing.T) {
	build := func(turns, compactions int) adapter.Transcript {
		f, texts := legacy(v7(5, 2), forkOf(v7(0, 1))).clock(1), make([]string, turns)
		for i := range texts {
			texts[i] = fmt.Sprint("turn ", i)
			f.turn(texts[i])
		}
		for i := range compactions {
			f.compact("", i+1, texts...)
		}
		return f.clock(6).turn("own").read(t)
	}
	for _, c := range []struct{ turns, compactions, omitted int }{{260, 0, 60}, {210, 3, 13}, {197, 3, 0}} {
		records := build(c.turns, c.compactions).Records(adapter.DefaultInheritedLimit)
		root := records[0].Attributes
		equal(t, "exported", root.Get(adapter.AttrInheritedSpanCount), any(int64(200)))
		equal(t, "omitted", root.Get(adapter.AttrInheritedSpansOmitted), any(int64(c.omitted)))
		equal(t, "prompts, the prefix first and the own one too", len(named(records, "user.prompt")), min(c.turns, 200)+1)
	}
}

func TestTurnsThatDifferOnlyAtTheEndAreBothKept(t *testing.T) {
	stem := strings.Repeat("x", 300)
	f := legacy(v7(0, 1), "").compact("", 1, stem+"left", stem+"east").compact("", 2, stem+"east", stem+"left")
	equal(t, "prompts", asks(f.read(t).WithContext()), []string{"compacted human " + stem + "left", "compacted human " + stem + "east"})
}

func TestABriefIsNeverHuman(t *testing.T) {
	root, child, grandchild := v7(0, 1), v7(5, 2), v7(9, 3)
	long := "Check " + strings.Repeat("every file, ", 50) + "then report."
	forked := legacy(child, forkOf(root)+spawnedBy(root, 1)).header(root, "").clock(1).turn("typed").clock(6).turn("brief").turn(long).
		compact("", 1, "typed", "brief", "Check every…9 tokens truncated…then report.", "<environment_context>x</environment_context>")
	equal(t, "repeated by a compaction", asks(forked.read(t).WithContext()),
		[]string{"pre-task-prefix human typed", "agent brief", "agent " + long, "compacted agent brief", "compacted agent " + long})

	fresh := legacy(child, spawnedBy(root, 1)).compact("", 1, "a brief whose turn is gone")
	equal(t, "known only from a compaction", asks(fresh.read(t).WithContext()), []string{"compacted agent a brief whose turn is gone"})

	deep := legacy(grandchild, forkOf(child)+spawnedBy(child, 2)).clock(1).turn("typed").clock(6).turn("brief").clock(10).turn("second brief")
	equal(t, "copied into a grandchild", asks(deep.read(t).WithContext()),
		[]string{"pre-task-prefix human typed", "pre-task-prefix agent brief", "agent second brief"})
}

func TestOwnTurnRepeatedByACompaction(t *testing.T) {
	transcript := legacy(v7(0, 1), "").turn("mine").start(v7(2, 5)).reply("the summary").
		compact("Another language model started to solve this problem.\nthe summary", 1, "mine").complete().compact("", 2, "mine").read(t)
	equal(t, "prompts", asks(transcript.WithContext()), []string{"human mine", "compacted human mine"})
	equal(t, "counts", []int{transcript.Session.HumanTurns, transcript.Session.Compactions}, []int{1, 2})
	equal(t, "replies, without the summary", len(named(transcript.Records(0), "message.assistant")), 1)
}

func TestForkByReference(t *testing.T) {
	root := paginated(v7(0, 1), "").turn("one").run("make", 2, "")
	child := paginated(v7(5, 2), forkOf(root.id)+basedOn(root)).turn("two")
	root.turn("after the cut")
	grandchild := paginated(v7(9, 3), forkOf(child.id)+basedOn(child)).turn("three")

	transcript := grandchild.read(t, root, child)
	equal(t, "prompts", asks(transcript.WithContext()), []string{"pre-task-prefix human one", "pre-task-prefix human two", "human three"})
	equal(t, "own", asks(transcript.Own()), []string{"human three"})
	equal(t, "calls", transcript.Session.ToolCalls, 0)
	equal(t, "without the root's file", asks(grandchild.read(t, child).WithContext()), []string{"pre-task-prefix human two", "human three"})

	loop := paginated(v7(0, 1), fmt.Sprintf(`,"history_base":{"thread_id":%q,"end_byte_offset":99999}`, child.id)).turn("one")
	equal(t, "in a cycle", len(asks(loop.read(t, child).WithContext())), 2)
}

func TestRevertAndRollback(t *testing.T) {
	first := paginated(v7(0, 1), "").turn("kept")
	second := paginated(first.id, basedOn(first)).turn("instead")
	second.rollout = v7(7, 2)
	first.turn("abandoned").run("make", 2, "")
	transcript := second.read(t, first)
	equal(t, "reverted", asks(transcript.Own()), []string{"human kept", "human abandoned (rolled back)", "human instead"})
	equal(t, "counts", []int{transcript.Session.HumanTurns, transcript.Session.ToolErrors, len(transcript.Session.Files)}, []int{3, 1, 2})

	third := paginated(first.id, "").turn("afresh")
	third.rollout = v7(8, 3)
	equal(t, "reverted to nothing", asks(third.read(t, first, second).Own()),
		[]string{"human kept (rolled back)", "human abandoned (rolled back)", "human instead (rolled back)", "human afresh"})

	rolled := legacy(v7(0, 1), "").turn("a").turn("b").user("<turn_aborted>x</turn_aborted>").turn("c").
		event("thread_rolled_back", `,"num_turns":1`).turn("d").event("thread_rolled_back", `,"num_turns":2`).turn("e")
	equal(t, "rolled back", asks(rolled.read(t).Own()),
		[]string{"human a", "human b (rolled back)", "human c (rolled back)", "human d (rolled back)", "human e"})
	fork := legacy(v7(5, 2), forkOf(rolled.id)).raw(rolled.lines...)
	equal(t, "what a fork of that carries", asks(fork.read(t).WithContext()), []string{"pre-task-prefix human a", "pre-task-prefix human e"})
}
