package report

import (
	"cmp"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/codex"
)

// A Trajectory is a session as a list of chat messages.
type Trajectory struct {
	ID       string           `json:"id"`
	Model    adapter.Optional `json:"model"` // the one that answered last
	Messages []Message        `json:"messages"`
}

// A Message is an ask (role "user"), a reply or a call ("assistant"), or the
// output of a call ("tool").
type Message struct {
	Role       string          `json:"role"`
	Content    string          `json:"content"`
	Actor      adapter.Actor   `json:"actor,omitempty"`
	Inherited  bool            `json:"inherited,omitempty"`
	ToolCalls  []ToolCall      `json:"tool_calls,omitempty"`
	ToolCallID string          `json:"tool_call_id,omitempty"`
	Outcome    adapter.Outcome `json:"outcome,omitempty"`
}

// A ToolCall is a call in the shape that chat APIs use.
type ToolCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

// TrajectoryOf returns the conversation that stands in t: an ancestor's asks,
// for which it reads context, and then own turns that were not rolled back.
func TrajectoryOf(t adapter.Transcript) Trajectory {
	tr := Trajectory{ID: t.Session.ID, Messages: []Message{}}
	for _, s := range ancestorAsks(t) {
		tr.Messages = append(tr.Messages, Message{Role: "user", Content: s.Text, Actor: s.Prompt.Actor, Inherited: true})
	}
	var last adapter.Span // the source of the last message
	for _, s := range t.Own() {
		if s.RolledBack {
			continue
		}
		tr.Model = cmp.Or(adapter.Optional(s.Model), tr.Model)
		switch {
		case adapter.IsAsk(s):
			tr.Messages = append(tr.Messages, Message{Role: "user", Content: s.Text, Actor: s.Prompt.Actor})
		case s.Type == adapter.TypeReply:
			tr.Messages = append(tr.Messages, Message{Role: "assistant", Content: s.Text})
		case s.Type == adapter.TypeTool:
			if last.Type != adapter.TypeReply || last.TurnID != s.TurnID {
				tr.Messages = append(tr.Messages, Message{Role: "assistant"})
			}
			tr.addCall(s)
		default:
			continue
		}
		last = s
	}
	return tr
}

// addCall gives the call to the last message, and follows it with its output.
func (tr *Trajectory) addCall(s adapter.Span) {
	call := ToolCall{ID: cmp.Or(s.Call.ID, s.ID()), Type: "function"}
	call.Function.Name, call.Function.Arguments = s.Call.Name, s.Call.Input
	tr.Messages[len(tr.Messages)-1].ToolCalls = []ToolCall{call}
	if s.Call.Outcome != adapter.OutcomeRunning || s.Call.Output != "" {
		tr.Messages = append(tr.Messages, Message{Role: "tool", Content: s.Call.Output, ToolCallID: call.ID, Outcome: s.Call.Outcome})
	}
}

// ancestorAsks returns what was asked before t began, each text once. A fork
// whose parent is gone may know an ask only from a compaction, so those count
// too, unless they repeat an own ask, whole or cut short by Codex.
func ancestorAsks(t adapter.Transcript) []adapter.Span {
	own := map[string]bool{}
	for _, s := range t.Own() {
		if adapter.IsAsk(s) {
			own[s.Text] = true
		}
	}
	var asks []adapter.Span
	seen := map[string]bool{}
	for s := range t.EachWithContext() {
		if !adapter.IsInherited(s) || !adapter.IsAsk(s) || s.RolledBack || seen[s.Text] {
			continue
		}
		if s.Inherited == adapter.FromCompaction &&
			(t.Session.ForkedFromID == "" || own[s.Text] || codex.IsShortened(s.Text)) {
			continue
		}
		seen[s.Text] = true
		asks = append(asks, s)
	}
	return asks
}
