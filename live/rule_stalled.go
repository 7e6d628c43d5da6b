package live

import (
	"fmt"
	"slices"
	"time"

	"github.com/codexd/codexd/adapter"
)

func init() {
	Register("stalled", PerTree, func() Rule { return &stalledRule{After: Duration(10 * time.Minute)} })
}

// stalledRule finds an open turn that has fallen silent. Codex does not record
// requests for approval, so waiting for one and hanging look alike.
type stalledRule struct {
	After Duration `toml:"after"`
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
}

func (a *stalled) Observe(w *Watch, span adapter.Span) {
	writer := agent{Session: span.Session, Parent: string(w.Session().ParentID)}
	if i := a.index(span.Session); i >= 0 {
		writer = a.Agents[i]
		a.Agents = slices.Delete(a.Agents, i, i+1)
	}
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
			busy.Last, busy.Episode = max(busy.Last, w.now), ""
		}
	}
}

func (a *stalled) index(session string) int {
	return slices.IndexFunc(a.Agents, func(g agent) bool { return g.Session == session })
}

// lineage returns the index of an agent, and then those of its ancestors.
func (a *stalled) lineage(w *Watch, i int) []int {
	var line []int
	for ; i >= 0 && !slices.Contains(line, i); i = a.index(a.Agents[i].Parent) {
		line = append(line, i)
	}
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
		case !a.waitsForChild(w, i):
			g.Episode = fmt.Sprint(g.Turn, "@", g.Last)
			w.Raise(g.Episode, Finding{
				Severity:  Low,
				Title:     "The turn has gone silent",
				Claim:     fmt.Sprintf("The turn is open, and nothing was written for %s.", inWords(time.Duration(a.rule.After))),
				Action:    "Look at the session: it may be waiting for your approval, or a command may have hung.",
				SpanIDs:   []string{g.Turn},
				SessionID: g.Session,
			})
		}
	}
	return next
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
