package rollout

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// lineage holds the parts of a header that tie a thread to its ancestors, as JSON.
type lineage struct {
	parents string // fields that follow the id
	source  string // replaces the header's source and what follows it
	base    string // fields that follow the history mode
}

func (t *Thread) writeHeader(l lineage) {
	h := t.header
	version, mode, originator := "0.177.3", "paginated", "codex_"+h.Source
	if h.Legacy {
		version, mode = "0.144.6", "legacy"
	}
	if h.Source == "cli" {
		originator = "codex-tui"
	}
	if l.source == "" {
		l.source = quote(h.Source) + `,"thread_source":"user"`
	}
	t.emit("session_meta", `{"session_id":"%s","id":"%s",%s"timestamp":"%s","cwd":%s,"originator":%s,"cli_version":"%s","source":%s,"model_provider":"openai",`+
		`"base_instructions":{"text":%s},"history_mode":"%s",%s"context_window":{"window_id":"%s"},"git":{"commit_hash":"%016x%016x%08x","branch":%s,"repository_url":%s}}`,
		t.rootID, t.ID, l.parents, stamp(h.Start), quote(h.Cwd), quote(originator), version, l.source,
		quote(h.SystemInstructions), mode, l.base, t.windows[0], t.rng.Uint64(), t.rng.Uint64(), t.rng.Uint32(), quote(h.Branch), quote(h.RepoURL))
}

func (t *Thread) writeSettings() {
	t.event(`{"type":"thread_settings_applied","thread_id":"%s","thread_settings":{"model":%s,"model_provider_id":"openai","approval_policy":"on-request","cwd":%s}}`,
		t.ID, quote(t.header.Model), quote(t.header.Cwd))
}

// Fork starts a thread that continues from t, which must be between turns, in t's history mode. A
// paginated fork refers to t's file; a legacy one copies it, so t must then be Forkable.
func (t *Thread) Fork(h Header) *Thread {
	h.Legacy = t.header.Legacy
	fork := newThread(h)
	fork.meter, fork.prompts = t.meter, slices.Clone(t.prompts)
	parents := `"forked_from_id":"` + t.ID + `",`
	if h.Legacy {
		fork.writeHeader(lineage{parents: parents})
		for _, r := range t.history {
			fork.write(r)
		}
		return fork
	}
	fork.ordinal, fork.sequence = t.ordinal, t.sequence
	fork.writeHeader(lineage{
		parents: fmt.Sprintf(`%s"forked_from_ordinal_exclusive":%d,`, parents, t.ordinal),
		base:    fmt.Sprintf(`"history_base":{"thread_id":"%s","end_ordinal_exclusive":%d,"end_byte_offset":%d},`, t.ID, t.ordinal, t.Size()),
	})
	fork.writeSettings()
	return fork
}

// Delegate has t, which must be paginated, spawn a subagent with a brief and wait for it: two tool
// calls. work plays the subagent's turn and returns its answer. The subagent starts with a copy of
// t's context if t is Forkable. The caller flushes the subagent that is returned.
func (t *Thread) Delegate(name, brief string, work func(*Thread) string) *Thread {
	turns := "none"
	if t.header.Forkable {
		turns = "all"
	}
	spawn := t.callFunction("collaboration", "spawn_agent", fmt.Sprintf(`{"task_name":%s,"message":%s,"fork_turns":"%s"}`, quote(name), quote(brief), turns))
	child := t.startSubagent(name)
	activity := func(id, kind string) {
		t.completed(t.now, `{"type":"SubAgentActivity","id":"%s","kind":"%s","agent_thread_id":"%s","agent_path":%s}`, id, kind, child.ID, quote(child.agentPath))
	}
	activity(spawn.id, "started")
	t.finish(spawn, quote(`{"task_name":`+quote(child.agentPath)+`}`))

	child.openTurn(nil)
	child.receive(t, "NEW_TASK", brief)
	answer := work(child)
	child.Answer(answer)

	wait := t.callFunction("collaboration", "wait_agent", `{"timeout_ms":600000}`)
	t.Wait(max(0, child.now.Sub(t.now)))
	activity(t.uuid(), "completed")
	t.finish(wait, quote(`{"message":"Wait completed.","timed_out":false}`))
	t.receive(child, "FINAL_ANSWER", answer)
	return child
}

func (t *Thread) startSubagent(name string) *Thread {
	h := t.header
	h.Seed, h.Start, h.IDTime, h.Forkable = t.rng.Uint64(), t.now, h.IDTime.Add(t.now.Sub(h.Start)), false
	child := newThread(h)
	child.rootID, child.agentPath, child.clock, child.LimitUsed = t.rootID, t.agentPath+"/"+name, t.clock, t.LimitUsed
	l := lineage{
		parents: `"parent_thread_id":"` + t.ID + `",`,
		source: fmt.Sprintf(`{"subagent":{"thread_spawn":{"parent_thread_id":"%s","depth":%d,"agent_path":%s,"agent_nickname":null,"agent_role":null}}},"thread_source":"subagent","agent_path":%[3]s`,
			t.ID, strings.Count(t.agentPath, "/"), quote(child.agentPath)),
	}
	prefix := t.subagentPrefix()
	if len(prefix) > 0 {
		l.parents = `"forked_from_id":"` + t.ID + `",` + l.parents
		l.base = fmt.Sprintf(`"subagent_history_start_ordinal":%d,`, len(prefix)+1)
		child.meter.context, child.sequence = t.meter.context, t.sequence
	}
	child.writeHeader(l)
	for _, r := range prefix {
		child.write(r)
	}
	child.Wait(10 * time.Millisecond)
	child.writeSettings()
	return child
}

// subagentPrefix returns what a subagent copies of t: no items and no usage, and an invented abort
// to close the running turn.
func (t *Thread) subagentPrefix() []record {
	if !t.header.Forkable {
		return nil
	}
	var prefix []record
	for _, r := range t.history {
		if r.kind == "token_usage_record" || strings.HasPrefix(r.payload, `{"type":"item_completed"`) || strings.HasPrefix(r.payload, `{"type":"token_count"`) {
			continue
		}
		if r.metadata != "" {
			r.metadata += `,"inherited_user_message":true`
		}
		prefix = append(prefix, r)
	}
	return append(prefix, record{kind: "event_msg", payload: `{"type":"turn_aborted",` + t.turnFields() + `,"reason":"interrupted"}`})
}

// receive writes a message from another agent.
func (t *Thread) receive(from *Thread, kind, text string) {
	t.meter.read(len(text))
	t.emit("inter_agent_communication_metadata", `{"trigger_turn":%t}`, kind == "NEW_TASK")
	t.item("", `"type":"agent_message",%s"author":%s,"recipient":%s,"content":[{"type":"input_text","text":%s}]`, t.localID("amsg"), quote(from.agentPath), quote(t.agentPath),
		quote(fmt.Sprintf("Message Type: %s\nTask name: %s\nSender: %s\nPayload:\n%s", kind, t.agentPath, from.agentPath, text)))
}
