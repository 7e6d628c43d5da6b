package live

import (
	"context"
	"encoding/json"
	"maps"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/redact"
	"github.com/codexd/codexd/live/internal/sink"
)

// A route is a sink, with the settings that choose its alerts.
type route struct {
	SinkConfig
	name     string
	sink     sink.Sink
	keep     Duration // how long an undelivered alert is still worth sending
	cooldown Duration
	wake     chan struct{}

	// These are guarded by the engine's mu.
	recent  map[string]cooldown // by root session
	dropped int
}

// A cooldown follows a notification, and holds back those that are no more severe.
type cooldown struct {
	rule     string
	severity Severity
	until    adapter.Instant
}

func routesOf(c Config) []*route {
	var routes []*route
	add := func(r *route) {
		r.wake, r.recent = make(chan struct{}, 1), map[string]cooldown{}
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
func (r *route) wants(old *Alert, a Alert, repeated bool, now adapter.Instant) bool {
	const justNow = Duration(time.Minute)
	switch {
	case !a.Severity.AtLeast(r.MinSeverity):
		return false
	case old != nil && old.Severity.AtLeast(r.MinSeverity):
		return r.Updates
	case repeated && !r.Updates:
		return false
	case a.State == Resolved && justNow.after(instant(a.ResolvedAt)) < now:
		return false // it came and went while no daemon ran
	}
	return !r.coolingDown(a, now)
}

// coolingDown reports whether a's session has just had a notification as severe. If
// not, a counts as one.
func (r *route) coolingDown(a Alert, now adapter.Instant) bool {
	maps.DeleteFunc(r.recent, func(_ string, n cooldown) bool { return n.until <= now })
	session := a.root()
	// A wait after a wait means that the person answered the first, and has left again.
	if last, ok := r.recent[session]; ok && last.severity.AtLeast(a.Severity) && (last.rule != ruleWaiting || a.Rule != ruleWaiting) {
		return true
	}
	r.recent[session] = cooldown{a.Rule, a.Severity, r.cooldown.after(now)}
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
