package layout

import (
	"cmp"
	"io"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/action"
	"github.com/codexd/codexd/cmd/codexd/internal/page"
	"github.com/codexd/codexd/index/report"
)

// WriteTranscript writes the conversation in t as Markdown. It reads context
// for an ancestor's asks, which it sets apart, and to mark compactions.
func WriteTranscript(w io.Writer, t adapter.Transcript, zone *time.Location) error {
	blocks := []string{"# " + page.Inline(titleOf(t.Session)), page.Inline(whereAndWhen(t.Session, zone))}
	for _, m := range report.TrajectoryOf(t).Messages {
		if m.Inherited {
			blocks = append(blocks, "## "+asker(m.Actor)+" (inherited)", page.Prose(m.Content))
		}
	}
	var current string
	for _, s := range action.Fold(t.WithContext()) {
		body := transcriptBlocks(s)
		if body == nil {
			continue
		}
		heading := "## Codex"
		if s.Prompt != nil {
			heading = "## " + asker(s.Prompt.Actor)
		}
		if s.RolledBack {
			heading += " (rolled back)"
		}
		if heading != current || s.Prompt != nil {
			blocks, current = append(blocks, heading), heading
		}
		blocks = append(blocks, body...)
	}
	return page.WriteBlocks(w, blocks)
}

func asker(actor adapter.Actor) string {
	if actor == adapter.ActorAgent {
		return "Another agent"
	}
	return "You"
}

// transcriptBlocks returns how a span reads, or nil if it is left out.
func transcriptBlocks(s adapter.Span) []string {
	switch {
	case s.Compaction != nil && s.Compaction.Own:
		return []string{"*Context compacted.*"}
	case !adapter.IsOwn(s):
		return nil
	case s.Prompt != nil && s.Prompt.Question != "":
		return []string{"> " + page.Inline(s.Prompt.Question), page.Prose(s.Text)}
	case adapter.IsAsk(s), s.Type == adapter.TypeReply:
		return []string{cmp.Or(page.Prose(s.Text), "*No readable text.*")}
	case s.Prompt != nil:
		typed := map[adapter.Form]string{adapter.FormShell: "!", adapter.FormGoal: "/goal ", adapter.FormReview: "/review "}
		if command, ok := typed[s.Prompt.Form]; ok {
			return []string{page.Fenced(command + s.Text)}
		}
	case s.Call != nil:
		head, input := "**"+page.Inline(s.Call.Name)+"**: "+cmp.Or(action.Ending(s.Call), "ok"), action.Label(s.Call)
		if len(s.Call.Files) > 0 || len(action.Commands(s.Call)) == 0 {
			input = s.Call.Input // There is room for the patch or the arguments themselves.
		}
		return []string{head, page.Fenced(input), page.Fenced(s.Call.Output)}
	}
	return nil
}
