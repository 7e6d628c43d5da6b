package action

import (
	"strings"

	"github.com/codexd/codexd/adapter"
)

// Said returns what a span of [Fold]'s result adds to the conversation: a prompt,
// a reply, a compaction's summary, or a call with its output if it failed. It is
// empty for anything else, such as injected text or a poll.
func Said(span adapter.Span) string {
	var text string
	switch call, prompt := span.Call, span.Prompt; {
	case call != nil && !call.Poll:
		if text = Label(call); call.Outcome.IsError() && call.Output != "" {
			text += "\n" + call.Output
		}
	case span.Type == adapter.TypeReply, span.Type == adapter.TypeCompaction:
		text = span.Text
	case prompt == nil, prompt.Form == adapter.FormSkill:
	case prompt.Actor == adapter.ActorAgent, prompt.Actor == adapter.ActorHuman, prompt.Form != "":
		text = span.Text
	}
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return text
}
