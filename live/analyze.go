package live

import (
	"iter"
	"reflect"
	"slices"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/live/activity"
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
	var streams []Stream
	for _, t := range slices.Concat([]adapter.Transcript{session}, subagents) {
		streams = append(streams, Stream{Session: &t.Session, Spans: slices.Values(t.Own())})
	}
	return r.AnalyzeStreams(now, streams[0], streams[1:]...)
}

// A Stream is a session whose spans are read once, in step order.
type Stream struct {
	Session *adapter.Session
	Spans   iter.Seq[adapter.Span]
	// Writer, if set, returns what is known of the session's writer now.
	Writer func() activity.Writer
}

// AnalyzeStreams is [Rules.Analyze] in memory that does not grow with the spans.
func (r *Rules) AnalyzeStreams(now time.Time, session Stream, subagents ...Stream) []Alert {
	writer := func(id string) activity.Writer {
		if id != session.Session.ID || session.Writer == nil {
			return activity.Writer{}
		}
		return session.Writer()
	}
	var replays []*replay
	for _, rule := range r.active {
		replays = append(replays, &replay{Watch: resumeWatch(rule, rule.owner(session.Session), memory{}), resolved: map[string]Alert{}})
	}
	for e := range mergeEvents(session, subagents) {
		for _, w := range replays {
			if e.session == session.Session || w.rule.scope == PerTree {
				w.observe(e)
				w.setResolvedAside()
			}
		}
	}
	alerts := []Alert{}
	for _, w := range replays {
		if w.advance(adapter.InstantOf(now), writer); w.now == 0 {
			w.memory.reset(0) // only the earliest releases record no times
		}
		alerts = append(alerts, w.alerts()...)
	}
	alerts = slices.DeleteFunc(alerts, func(a Alert) bool { return a.SessionID != session.Session.ID })
	slices.SortFunc(alerts, compareAlerts)
	return alerts
}

// BuiltIn reports whether all the rules are codexd's own, so that any daemon has them.
func (r *Rules) BuiltIn() bool {
	return !slices.ContainsFunc(r.active, func(rule activeRule) bool {
		return reflect.Indirect(reflect.ValueOf(rule.Rule)).Type().PkgPath() != reflect.TypeFor[Rules]().PkgPath()
	})
}
