package speech

import (
	"html"
	"strings"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/codex/internal/wire"
)

var (
	wrapperOpenings = []string{
		"# Context from my IDE setup:", "# Files mentioned by the user:",
		"## Referenced ChatGPT conversation", "<in-app-browser-context",
	}
	requestMarkers = []string{"## My request for Codex:", "## My request:"}
)

// Unwrap returns a person's part of submitted input. Some input has none, and
// then the actor says whose it is.
func Unwrap(text string) (string, adapter.Actor) {
	trimmed := strings.TrimSpace(text)
	switch enclosingTag(trimmed) {
	case "heartbeat":
		return text, adapter.ActorInjected
	case "codex_delegation":
		return text, adapter.ActorAgent
	case "realtime_delegation":
		return html.UnescapeString(Between(trimmed, "<input>", "</input>")), adapter.ActorHuman
	}
	if strings.HasPrefix(trimmed, "Generate a file named AGENTS.md that serves") {
		return text, adapter.ActorInjected // what /init sends
	}
	if answers, found := questionReplies(trimmed); found {
		return answers, adapter.ActorHuman
	}
	if request, found := afterContext(trimmed); found {
		return request, adapter.ActorHuman
	}
	if prompt, _, found := strings.Cut(trimmed, "\n<stdin>"); found && strings.HasSuffix(trimmed, "</stdin>") {
		return strings.TrimSpace(prompt), adapter.ActorHuman
	}
	return text, adapter.ActorHuman
}

func afterContext(text string) (request string, found bool) {
	for _, opening := range wrapperOpenings {
		if !strings.HasPrefix(text, opening) {
			continue
		}
		start := -1
		for _, marker := range requestMarkers {
			if at := strings.LastIndex(text, marker); at >= 0 {
				start = max(start, at+len(marker))
			}
		}
		if start >= 0 {
			return strings.Clone(strings.TrimSpace(text[start:])), true
		}
	}
	return "", false
}

func questionReplies(text string) (string, bool) {
	const tag = "send_user_message_question_reply>"
	body, found := strings.CutPrefix(text, "<"+tag)
	if !found {
		return "", false
	}
	var replies []struct {
		Answer string `json:"answer"`
	}
	if !wire.Unmarshal([]byte(strings.TrimSuffix(body, "</"+tag)), &replies) {
		return "", false
	}
	answers := make([]string, len(replies))
	for i, reply := range replies {
		answers[i] = reply.Answer
	}
	return strings.Join(answers, "\n"), true
}

// AgentMessage returns what one agent told another, without the envelope, and
// whether it is a final answer rather than a task or a note.
func AgentMessage(text string) (body string, final bool) {
	envelope, body, found := strings.Cut(text, "\nPayload:\n")
	if !found || !strings.HasPrefix(envelope, "Message Type: ") {
		return text, strings.HasPrefix(text, "Message Type: FINAL_ANSWER")
	}
	return body, strings.HasPrefix(envelope, "Message Type: FINAL_ANSWER")
}

// SplitShortened returns the two ends of a prompt whose middle a compaction
// replaced with "…N tokens truncated…".
func SplitShortened(text string) (head, tail string, found bool) {
	before, tail, found := strings.Cut(text, " tokens truncated…")
	if !found {
		return "", "", false
	}
	head, found = strings.CutSuffix(strings.TrimRight(before, "0123456789"), "…")
	return head, tail, found
}
