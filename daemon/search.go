package daemon

import (
	"context"
	"errors"
	"time"

	"github.com/codexd/codexd/search"
)

// secondaryWait is the most replies and commands that a daemon indexes before
// it answers. With more pending, it answers from what it has.
const secondaryWait = 20_000

// Search answers a query.
func (c *Client) Search(ctx context.Context, q search.Query) (search.Result, error) {
	if err := q.Validate(); err != nil {
		return search.Result{}, badRequest(err)
	}
	return searchRoute.ask(ctx, c, q.AsOf(time.Now()))
}

var searchRoute = route[search.Query, search.Result]{
	path: "/v1/search", needs: searchable,
	handle: func(c *call, q search.Query) (search.Result, error) {
		if q.NeedsSecondary() {
			if err := c.catchUpSecondary(); err != nil {
				return search.Result{}, err
			}
		}
		return c.search.Search(c.ctx, c.scope, q)
	},
}

func (c *call) catchUpSecondary() error {
	if !c.config.Search.Secondary {
		return badRequest(errors.New("replies and commands are not indexed; set secondary = true under [search] in " + c.config.ConfigFile()))
	}
	pending, err := c.search.PendingSecondary(c.scope)
	if err != nil || pending == 0 {
		return err
	}
	if c.service.isDaemon() {
		backlog, err := c.search.SecondaryBacklog()
		if err != nil {
			return err
		}
		if backlog > secondaryWait {
			c.notify("%d replies and commands are not searchable yet", pending)
			return nil
		}
	}
	return c.search.CatchUpSecondary(c.ctx, func(done, total int) { c.progress(StepSecondary, int64(done), int64(total)) })
}
