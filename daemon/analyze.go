package daemon

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/live"
)

// Analyze returns what the rules find in a session, by the client's settings.
// It stores and sends nothing.
func (c *Client) Analyze(ctx context.Context, reference string) ([]live.Alert, error) {
	transcript, err := c.Transcript(ctx, reference)
	if err != nil {
		return nil, err
	}
	return c.Analyzer().Analyze(ctx, transcript)
}

// An Analyzer runs the rules over transcripts that its client has just fetched.
// It fetches their subagents itself, and lists sessions as seldom as it can.
type Analyzer struct {
	client Client
	rules  *live.Rules
	since  adapter.Instant
	later  []adapter.Session // those active from since on
}

// Analyzer returns an analyzer with the client's settings.
func (c *Client) Analyzer() *Analyzer {
	a := &Analyzer{client: *c, since: math.MaxInt64}
	a.client.Hasty = true
	return a
}

// Analyze returns what the rules find in a session.
func (a *Analyzer) Analyze(ctx context.Context, t adapter.Transcript) (_ []live.Alert, err error) {
	if a.rules == nil {
		if a.rules, err = live.NewRules(a.client.Config.Alerts); err != nil {
			return nil, err
		}
	}
	if start := adapter.InstantOf(*cmp.Or(t.Session.StartedAt, &time.Time{})); start < a.since {
		if a.later, err = a.client.Sessions(ctx, index.Listing{Filter: index.Filter{Since: start}, All: true}); err != nil {
			return nil, err
		}
		a.since = start
	}
	var subagents []adapter.Transcript
	for subagent, err := range a.client.Transcripts(ctx, descendants(t.Session.ID, a.later)) {
		if err != nil {
			return nil, err
		}
		subagents = append(subagents, subagent)
	}
	return a.rules.Analyze(time.Now(), t, subagents...), nil
}

// descendants returns the ids of the sessions that root started, at any remove.
func descendants(root string, sessions []adapter.Session) []string {
	ids := []string{root}
	for i := 0; i < len(ids); i++ {
		for _, s := range sessions {
			if s.Child && string(s.ParentID) == ids[i] && !slices.Contains(ids, s.ID) {
				ids = append(ids, s.ID)
			}
		}
	}
	return ids[1:]
}
