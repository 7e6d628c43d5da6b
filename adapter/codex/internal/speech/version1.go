package speech

import (
	"html"
	"slices"
	"strings"

	"github.com/codexd/codexd/adapter"
)

// UnwrapVersion1 is [Unwrap] as version 1 of the converter had it. Its results
// decided which of the prompts that a compaction repeats became spans, and so
// the ids of all later spans. It is used for that alone, and must not change.
func UnwrapVersion1(text string) (string, adapter.Actor) {
	trimmed := strings.TrimSpace(text)
	switch tag := enclosingTag(trimmed); {
	case tag == "heartbeat", strings.HasPrefix(trimmed, initOpening):
		return text, adapter.ActorInjected
	case tag == "codex_delegation":
		return text, adapter.ActorAgent
	case tag == "realtime_delegation":
		return html.UnescapeString(Between(trimmed, "<input>", "</input>")), adapter.ActorHuman
	}
	if answer, found := questionReplies(trimmed); found {
		return answer.Text, adapter.ActorHuman
	}
	openings := []string{
		"# Context from my IDE setup:", "# Files mentioned by the user:",
		"## Referenced ChatGPT conversation", "<in-app-browser-context",
	}
	if slices.ContainsFunc(openings, func(opening string) bool { return strings.HasPrefix(trimmed, opening) }) {
		start := -1
		for _, marker := range []string{"## My request for Codex:", "## My request:"} {
			if at := strings.LastIndex(trimmed, marker); at >= 0 {
				start = max(start, at+len(marker))
			}
		}
		if start >= 0 {
			return strings.TrimSpace(trimmed[start:]), adapter.ActorHuman
		}
	}
	if prompt, found := withoutStdin(trimmed); found {
		return prompt, adapter.ActorHuman
	}
	return text, adapter.ActorHuman
}
