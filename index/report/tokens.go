package report

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/codexd/codexd/adapter"
)

// explainTokens says why Codex's counter and the session's own spend differ.
// It names a cause only where the session shows it. Compactions are context,
// so it takes their number from the session's row.
func explainTokens(t adapter.Transcript, own []adapter.Span) string {
	spent := adapter.Count(own).OwnTokens()
	switch {
	case t.Session.BoundaryUnknown:
		return "This fork's own spend cannot be told from its parent's without the parent's file."
	case t.Counter == nil && spent == nil:
		return "Codex recorded no usage for this session."
	case t.Counter == nil:
		return "Codex recorded each response's usage, but never its counter."
	case spent == nil && t.Session.ForkedFromID != "":
		return "The counter came with the fork, which has recorded no usage of its own."
	case spent == nil:
		return "Codex recorded its counter, but no response's usage."
	case t.Counter.Total == *spent:
		return "The counter and the session's own spend agree."
	}
	gap := t.Counter.Total - *spent
	if gap > 0 {
		cause := "it counts something that the file has no response for, such as a turn that migration dropped or a cut-off answer"
		if t.Session.ForkedFromID != "" {
			cause = "a fork's counter starts from its parent's"
		}
		return fmt.Sprintf("The counter is %s higher: %s.", humanize.Comma(gap), cause)
	}

	var causes []string
	if len(t.Session.Files) > 1 {
		causes = append(causes, "a revert set it back")
	} else if counterRestarted(own) {
		causes = append(causes, "it restarted when the session was resumed")
	}
	if t.Session.Compactions > 0 {
		causes = append(causes, "it leaves out compactions done on the server")
	}
	if len(causes) == 0 {
		causes = append(causes, "Codex has not written it since the last response, as in a running or killed turn")
	}
	return fmt.Sprintf("The counter is %s lower: %s.", humanize.Comma(-gap), strings.Join(causes, ", and "))
}

// counterRestarted reports whether some later turn's counter holds nothing but
// that turn's own spend.
func counterRestarted(own []adapter.Span) bool {
	spent := map[string]int64{}
	for _, s := range own {
		if s.Response != nil && s.Response.Usage != nil {
			spent[s.TurnID] += s.Response.Usage.Total()
		}
	}
	var before int64
	for _, s := range own {
		if s.Turn == nil || s.Turn.Counter == nil {
			continue
		}
		now := s.Turn.Counter.Total
		if before > 0 && (now < before || now == spent[s.TurnID] && now != before) {
			return true
		}
		before = now
	}
	return false
}
