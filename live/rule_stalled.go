package live

import (
	"fmt"
	"slices"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/live/activity"
	"github.com/codexd/codexd/live/internal/waiting"
)

const ruleStalled = "stalled"

func init() {
	Register(ruleStalled, PerTree, func() Rule { return &stalledRule{After: Duration(10 * time.Minute)} })
}

// stalledRule finds an open turn that has fallen silent, and says whether Codex
// is still there.
type stalledRule struct {
	After Duration `toml:"after"`

	waitsAlert bool // waiting-for-you is on, and tells of the silences that it explains
}

func (r *stalledRule) Validate() error { return atLeast("after", r.After, Duration(time.Second)) }

func (r *stalledRule) NewAnalyst() Analyst { return &stalled{rule: r} }

// maxAgents bounds how many sessions of one tree are followed.
const maxAgents = 128

type stalled struct {
	rule   *stalledRule
	Agents []agent // the latest to write comes last
}

type agent struct {
	Session string
	Parent  string `json:",omitempty"`
	Turn    string `json:",omitempty"` // the span of its open turn
	// Last is when it, or a subagent under it, last wrote.
	Last    adapter.Instant
	Episode string `json:",omitempty"`

	Wrote    adapter.Instant   `json:",omitempty"` // when it last wrote itself
	Waits    openWaits         `json:",omitempty"`
	Excused  bool              `json:",omitempty"` // it is silent because it waits for a person
	Presence activity.Presence `json:",omitempty"` // what its alert says of its writer
}

func (a *stalled) observeWait(w *Watch, span adapter.Span, wait waiting.Wait) {
	if i := a.index(span.Session); i >= 0 && a.rule.waitsAlert {
		a.Agents[i].Waits.update(span.ID(), wait)
		if wait.Until != 0 && wait.Until <= w.now {
			a.Observe(w, span) // the silence is counted from the answer
		}
	}
}

func (a *stalled) Observe(w *Watch, span adapter.Span) {
	session := w.Session()
	writer := agent{Session: span.Session, Parent: session.StartedBy()}
	if i := a.index(span.Session); i >= 0 {
		writer = a.Agents[i]
		a.Agents = slices.Delete(a.Agents, i, i+1)
	}
	writer.Wrote = w.now
	writer.Waits.observe(&span, w.now)
	writer.Waits = slices.DeleteFunc(writer.Waits, func(o openWait) bool { return o.isOver(w.now) })
	switch turn := span.Turn; {
	case turn == nil:
	case turn.Outcome == adapter.OutcomeRunning:
		writer.Turn = span.ID()
	case writer.Turn == span.ID():
		writer.Turn = ""
	}
	a.Agents = newest(append(a.Agents, writer), maxAgents)
	for _, i := range a.lineage(w, len(a.Agents)-1) {
		if busy := &a.Agents[i]; w.now > busy.Last || busy.Turn == "" {
			w.Resolve(busy.Episode)
			busy.Last, busy.Episode, busy.Excused, busy.Presence = max(busy.Last, w.now), "", false, activity.Unseen
		}
	}
}

func (a *stalled) index(session string) int {
	return slices.IndexFunc(a.Agents, func(g agent) bool { return g.Session == session })
}

// lineage returns the index of an agent, and then those of its ancestors.
func (a *stalled) lineage(w *Watch, i int) []int {
	var line []int
	adapter.Top(a.Agents[i].Session, func(session string) string {
		at := a.index(session)
		if at < 0 {
			return ""
		}
		line = append(line, at)
		return a.Agents[at].Parent
	})
	if root := a.index(w.owner); root >= 0 && !slices.Contains(line, root) {
		line = append(line, root)
	}
	return line
}

func (a *stalled) Tick(w *Watch) (next time.Time) {
	for i := range a.Agents {
		g := &a.Agents[i]
		switch due := a.rule.After.after(g.Last); {
		case g.Turn == "" || g.Episode != "":
		case due > w.now:
			next = earlier(next, due.Time())
		case a.waitsForChild(w, i):
		case slices.ContainsFunc(g.Waits, func(o openWait) bool { return !o.isOver(w.now) }):
			g.Excused = true
		default:
			a.raise(w, g)
		}
	}
	return next
}

func (a *stalled) checkWriters(w *Watch, writer writerFunc) (again bool) {
	for i := range a.Agents {
		g := &a.Agents[i]
		if g.Episode == "" && !g.Excused || g.Presence == activity.Gone {
			continue
		}
		presence := writer(g.Session).During(g.Wrote)
		if presence == activity.Gone || !g.Excused && presence != g.Presence {
			g.Presence = presence
			a.raise(w, g)
		}
		again = again || presence != activity.Gone
	}
	return again
}

func (a *stalled) raise(w *Watch, g *agent) {
	f := Finding{
		Severity:  Low,
		Title:     "The turn has gone silent",
		Claim:     fmt.Sprintf("The turn is open, and nothing was written for %s.", inWords(time.Duration(a.rule.After))),
		Action:    "Look at the session: a command or the connection may have hung.",
		SpanIDs:   []string{g.Turn},
		SessionID: g.Session,
	}
	switch g.Presence {
	case activity.Present:
		f.Title, f.Claim = "The agent seems hung", f.Claim+" Codex is still running, so it seems hung."
	case activity.Gone:
		f.Title, f.Claim = "The agent is gone", f.Claim+" Its Codex process is gone."
		f.Action = "The turn will not finish. Open the session with `codexd resume`, and tell the agent to continue."
	case activity.Unseen:
		f.Claim += " It is not known whether Codex was still running."
	}
	g.Episode = fmt.Sprint(g.Turn, "@", g.Last)
	w.Raise(g.Episode, f)
}

// waitsForChild reports whether a subagent fell silent in mid-turn at about the
// same time as this agent. The alert is then about that one alone.
func (a *stalled) waitsForChild(w *Watch, parent int) bool {
	for i, child := range a.Agents {
		if i != parent && child.Turn != "" && a.rule.After.after(child.Last) > a.Agents[parent].Last && slices.Contains(a.lineage(w, i), parent) {
			return true
		}
	}
	return false
}
