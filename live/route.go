package live

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/redact"
	"github.com/codexd/codexd/live/internal/sink"
)

// A route is a sink, and the terms on which it gets alerts.
type route struct {
	SinkConfig
	name     string
	sink     sink.Sink
	keep     Duration // how long an undelivered alert is still worth sending
	cooldown Duration
	wake     chan struct{}

	// These are guarded by the engine's mu.
	recent  map[string]notice // by root session
	dropped int
}

// A notice is an alert that started a cooldown.
type notice struct {
	rule     string
	severity Severity
	until    adapter.Instant
}

func routesOf(c Config) []*route {
	var routes []*route
	add := func(r *route) {
		r.wake, r.recent = make(chan struct{}, 1), map[string]notice{}
		routes = append(routes, r)
	}
	if d := c.Desktop; d.Enabled {
		add(&route{
			SinkConfig: SinkConfig{MinSeverity: d.MinSeverity, Timeout: desktopTimeout},
			name:       "desktop", sink: sink.Desktop, keep: activeWithin, cooldown: d.Cooldown,
		})
	}
	if w := c.Webhook; w.URL != "" {
		add(&route{SinkConfig: w.SinkConfig, name: "webhook", sink: sink.Webhook(w.URL, w.Headers), keep: day})
	}
	if cmd := c.Command; len(cmd.Run) > 0 {
		add(&route{SinkConfig: cmd.SinkConfig, name: "command", sink: sink.Command(cmd.Run), keep: day})
	}
	return routes
}

// wants reports whether the change from old, which may be nil, to a is to be
// sent. Unless updates are on, that is when the alert is first severe enough,
// and no other alert has told of the same episode.
func (r *route) wants(old *Alert, a Alert, told bool, now adapter.Instant) bool {
	const justNow = Duration(time.Minute)
	switch {
	case !a.Severity.AtLeast(r.MinSeverity):
		return false
	case old != nil && old.Severity.AtLeast(r.MinSeverity):
		return r.Updates
	case told && !r.Updates:
		return false
	case a.State == Resolved && justNow.after(instant(a.ResolvedAt)) < now:
		return false // it came and went while no daemon ran
	}
	return !r.coolingDown(a, now)
}

// coolingDown reports whether a's session has just had a notice as severe. If
// not, a counts as one.
func (r *route) coolingDown(a Alert, now adapter.Instant) bool {
	maps.DeleteFunc(r.recent, func(_ string, n notice) bool { return n.until <= now })
	session := a.root()
	// A wait after a wait means that the person answered the first, and has left again.
	if last, ok := r.recent[session]; ok && last.severity.AtLeast(a.Severity) && (last.rule != ruleWaiting || a.Rule != ruleWaiting) {
		return true
	}
	r.recent[session] = notice{a.Rule, a.Severity, r.cooldown.after(now)}
	return false
}

func (r *route) send(ctx context.Context, a Alert) error {
	for _, field := range []*adapter.Optional{&a.Agent, &a.Home, &a.Cwd} {
		*field = adapter.Optional(redact.Text(string(*field)))
	}
	encoded, err := json.Marshal(a)
	if err != nil {
		return err
	}
	title := a.Title + " (" + string(a.Severity) + ")"
	if a.State == Resolved {
		title = a.Title + " (resolved)"
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(r.Timeout))
	defer cancel()
	return r.sink(ctx, sink.Message{ID: a.ID, Title: title, Claim: a.Claim, Where: a.Where(), Action: a.Action, Urgent: a.Severity == High && a.State == Firing, JSON: encoded})
}

// A Trial is how one sink took a sample alert.
type Trial struct {
	Sink  string           `json:"sink"`
	Error adapter.Optional `json:"error"`
}

// TrySinks sends a sample alert through each sink that config sets up, whatever
// its minimum severity. It stores nothing and does not retry.
func TrySinks(ctx context.Context, config Config) []Trial {
	now := adapter.InstantOf(time.Now())
	sample := Alert{
		ID: fmt.Sprintf("%016x", now), Rule: "test", Severity: Medium, State: Firing, SessionID: "sample", SpanIDs: []string{}, FiredAt: now.OrNil(),
		Title:  "This is a test",
		Claim:  "An alert says here what went wrong, with the numbers.",
		Action: "Nothing is wrong. Real alerts will arrive the same way.",
	}
	trials := []Trial{}
	for _, r := range routesOf(config) {
		trial := Trial{Sink: r.name}
		if err := r.send(ctx, sample); err != nil {
			trial.Error = adapter.Optional(err.Error())
		}
		trials = append(trials, trial)
	}
	return trials
}
