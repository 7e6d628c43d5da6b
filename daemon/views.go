package daemon

import (
	"context"
	"time"

	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/index/report"
)

// Stats adds up the work that filter selects, by this process's time zone and
// the client's prices.
func (c *Client) Stats(ctx context.Context, by report.Grouping, filter index.Filter) (report.Stats, error) {
	return statsRoute.ask(ctx, c, report.StatsQuery{
		Filter: filter, By: by, Calendar: report.CalendarOf(time.Local, time.Now()), Prices: c.Config.Prices,
	})
}

var statsRoute = viewRoute("/v1/stats", report.StatsOf)

// Quota returns the account's usage windows that have not reset.
func (c *Client) Quota(ctx context.Context) ([]report.Quota, error) {
	return quotaRoute.ask(ctx, c, struct{}{})
}

var quotaRoute = viewRoute("/v1/quota", func(v *index.View, _ struct{}) ([]report.Quota, error) {
	return report.QuotaOf(v, time.Now())
})

// Tree returns the family of the session that a person means by reference, with
// costs by the client's prices.
func (c *Client) Tree(ctx context.Context, reference string) (report.Tree, error) {
	return familyRoute.ask(ctx, c, familyQuery{reference, c.Config.Prices})
}

type familyQuery struct {
	Session string        `json:"session"`
	Prices  report.Prices `json:"prices,omitempty"`
}

func (q familyQuery) answer(v *index.View) (report.Tree, error) {
	session, err := v.Resolve(q.Session)
	if err != nil {
		return report.Tree{}, err
	}
	return report.FamilyOf(v, session, q.Prices), nil
}

var (
	familyRoute = viewRoute("/v1/family", func(v *index.View, q familyQuery) (report.Tree, error) { return q.answer(v) })
	// treeRoute takes a reference alone, and uses the built-in prices.
	treeRoute = viewRoute("/v1/tree", func(v *index.View, reference string) (report.Tree, error) {
		return familyQuery{Session: reference}.answer(v)
	})
)

// Sources returns a session's spans and the files behind them, as of one moment.
func (c *Client) Sources(ctx context.Context, reference string) (report.Sources, error) {
	return bundleRoute.ask(ctx, c, reference)
}

var bundleRoute = viewRoute("/v1/bundle", func(v *index.View, reference string) (report.Sources, error) {
	session, err := v.Resolve(reference)
	if err != nil {
		return report.Sources{}, err
	}
	return report.SourcesOf(v, session), nil
})

// viewRoute returns a route that answers from one reading of the store.
func viewRoute[In, Out any](path string, answer func(*index.View, In) (Out, error)) route[In, Out] {
	return route[In, Out]{path: path, needs: stored, handle: func(c *call, in In) (out Out, err error) {
		err = c.read(func(v *index.View) (err error) {
			out, err = answer(v, in)
			return err
		})
		return out, err
	}}
}
