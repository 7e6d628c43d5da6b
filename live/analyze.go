package live

import (
	"cmp"
	"slices"
	"time"

	"github.com/codexd/codexd/adapter"
)

// Analyze returns the alerts that the registered rules, at their defaults, give
// for a session, oldest first. It stores and sends nothing. See [Rules.Analyze].
func Analyze(session adapter.Transcript, subagents ...adapter.Transcript) []Alert {
	rules, _ := NewRules(DefaultConfig()) // only an override can be wrong
	return rules.Analyze(time.Now(), session, subagents...)
}

// Analyze returns the alerts about a session as they stand at now, oldest
// first. Its subagents count towards its token budget and excuse its silences;
// to judge their own work, analyze each of them.
func (r *Rules) Analyze(now time.Time, session adapter.Transcript, subagents ...adapter.Transcript) []Alert {
	own := eventsOf(session)
	tree := slices.Clone(own)
	for _, subagent := range subagents {
		tree = append(tree, eventsOf(subagent)...)
	}
	slices.SortStableFunc(tree, func(a, b event) int { return cmp.Compare(a.at, b.at) })

	alerts := []Alert{}
	for _, rule := range r.active {
		events := own
		if rule.scope == PerTree {
			events = tree
		}
		w := resumeWatch(rule, rule.owner(&session.Session), memory{})
		for _, e := range events {
			w.observe(e)
		}
		w.advance(adapter.InstantOf(now))
		if w.now == 0 {
			w.memory.reset(0) // only long-gone releases record no times
		}
		for _, e := range w.memory.Episodes {
			if e.Alert.SessionID == session.Session.ID {
				alerts = append(alerts, e.Alert)
			}
		}
	}
	slices.SortFunc(alerts, compareAlerts)
	return alerts
}

// eventsOf replays a transcript, one rollout after another. Times are made to
// never go back, so that sorting by them keeps the order.
func eventsOf(t adapter.Transcript) []event {
	var events []event
	for spans := t.Own(); len(spans) > 0; {
		end := slices.IndexFunc(spans, func(s adapter.Span) bool { return s.Rollout != spans[0].Rollout })
		if end < 0 {
			end = len(spans)
		}
		events = append(events, new(track).events(&t.Session, spans[:end])...)
		spans = spans[end:]
	}
	for i := 1; i < len(events); i++ {
		events[i].at = max(events[i].at, events[i-1].at)
	}
	return events
}
