package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/codexd/codexd/adapter"
)

// A Scope picks part of a session. The zero value picks all of it.
type Scope struct {
	latest bool
	turn   string
}

// ParseScope reads "all", "latest" or "turn=ID". A turn's number, from 1, may
// stand for its id.
func ParseScope(text string) (Scope, error) {
	if turn, found := strings.CutPrefix(text, "turn="); found && turn != "" {
		return Scope{turn: turn}, nil
	}
	if text == "all" || text == "latest" {
		return Scope{latest: text == "latest"}, nil
	}
	return Scope{}, fmt.Errorf("unknown scope %q; use all, latest or turn=ID", text)
}

// Apply returns the session as it would be had it done only the chosen turn.
// Earlier asks become inherited, other work is left out, and the token counter
// is the one at the end of that turn. It fails only if t has no such turn.
func (sc Scope) Apply(t adapter.Transcript) (adapter.Transcript, error) {
	if sc == (Scope{}) {
		return t, nil
	}
	own := t.Own()
	tasks := tasksOf(own)
	if sc.latest && len(tasks) == 0 {
		return t, nil
	}
	turn, err := sc.choose(own, tasks)
	if err != nil {
		return t, fmt.Errorf("session %s %w", adapter.ShortID(t.Session.ID), err)
	}

	spans := narrow(t.WithContext(), turn)
	session, counter := t.Session, counterAfter(own, turn)
	session.SetTally(tallyOf(session, spans))
	session.Subagents, session.Compactions, session.TotalTokens = 0, 0, nil
	for _, s := range spans {
		if adapter.IsSynthesized(s) {
			session.Subagents++
		}
		if s.Compaction != nil && s.Compaction.Own {
			session.Compactions++
		}
	}
	if counter != nil {
		session.TotalTokens = new(counter.Total)
	}
	return adapter.NewTranscript(session, counter, spans), nil
}

// tasksOf returns the first span of each turn in which something was asked or
// done. A compaction or a `!` command has a turn too, but is no task.
func tasksOf(own []adapter.Span) []adapter.Span {
	var tasks []adapter.Span
	seen := map[string]bool{"": true}
	for _, s := range own {
		if !seen[s.TurnID] && (adapter.IsAsk(s) || s.Type == adapter.TypeReply || s.Type == adapter.TypeTool) {
			seen[s.TurnID] = true
			tasks = append(tasks, s)
		}
	}
	return tasks
}

func (sc Scope) choose(own, tasks []adapter.Span) (string, error) {
	if sc.latest {
		for _, task := range slices.Backward(tasks) {
			if !task.RolledBack {
				return task.TurnID, nil
			}
		}
		return tasks[len(tasks)-1].TurnID, nil
	}
	if slices.ContainsFunc(own, func(s adapter.Span) bool { return s.TurnID == sc.turn }) {
		return sc.turn, nil
	}
	if n, err := strconv.Atoi(sc.turn); err == nil && n >= 1 && n <= len(tasks) {
		return tasks[n-1].TurnID, nil
	}
	if len(tasks) == 0 {
		return "", fmt.Errorf("has no turn of its own, so none is %q; use --scope all", sc.turn)
	}
	return "", fmt.Errorf("has no turn %q; give a codexd.turn.id from its spans, or a number from 1 to %d", sc.turn, len(tasks))
}

// narrow keeps the spans of one turn, and as context what led up to it.
func narrow(spans []adapter.Span, turn string) []adapter.Span {
	first := slices.IndexFunc(spans, func(s adapter.Span) bool { return adapter.IsOwn(s) && s.TurnID == turn })
	var kept []adapter.Span
	carried := map[string]bool{}
	for i, s := range spans {
		switch {
		case s.TurnID == turn:
		case i > first || s.RolledBack:
			continue
		case adapter.IsAsk(s):
			s.Inherited = cmp.Or(s.Inherited, adapter.FromPrefix)
		case s.Compaction != nil:
			earlier := *s.Compaction
			earlier.Own = false
			s.Compaction = &earlier
		default:
			continue
		}
		if adapter.IsInherited(s) && s.Prompt != nil {
			if carried[s.Text] {
				continue
			}
			carried[s.Text] = true
		}
		kept = append(kept, s)
	}
	return kept
}

// counterAfter returns the counter as it stood at the end of turn.
func counterAfter(own []adapter.Span, turn string) *adapter.Snapshot {
	for _, s := range slices.Backward(own) {
		if s.Turn != nil && s.TurnID == turn {
			return s.Turn.Counter
		}
	}
	return nil
}
