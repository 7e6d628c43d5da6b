package daemon

import (
	"context"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/index/report"
	"github.com/codexd/codexd/live/activity"
)

// A ListedSession is a session's row, with the state of a turn that has not ended.
type ListedSession struct {
	adapter.Session
	// TurnOpen is true if a turn has not ended, and its writer is not known to be gone.
	TurnOpen bool `json:"turn_open"`
	// Unfinished is set if the last turn has not ended, even if its writer is gone.
	Unfinished *report.UnfinishedTurn `json:"unfinished_turn,omitempty"`
}

// ListSessions is [Client.Sessions], and also says which sessions are in mid-turn.
func (c *Client) ListSessions(ctx context.Context, l index.Listing) ([]ListedSession, error) {
	return listingRoute.ask(ctx, c, l)
}

var listingRoute = route[index.Listing, []ListedSession]{
	path: "/v1/listing", needs: stored,
	handle: func(c *call, l index.Listing) (listed []ListedSession, err error) {
		err = c.read(func(v *index.View) error {
			rows, err := v.List(l)
			if err != nil {
				return err
			}
			turns, err := c.unfinishedTurns(v, rows)
			byID := map[string]*report.UnfinishedTurn{}
			for i := range turns {
				byID[turns[i].SessionID] = &turns[i]
			}
			for _, row := range rows {
				turn := byID[row.ID]
				listed = append(listed, ListedSession{row, turn != nil && turn.Open, turn})
			}
			return err
		})
		return listed, err
	},
}

// unfinishedTurns returns the live state of those sessions whose last turn has
// not ended. It reads no spans of the others.
func (c *call) unfinishedTurns(v *index.View, sessions []adapter.Session) ([]report.UnfinishedTurn, error) {
	var q ActivityQuery
	for _, s := range sessions {
		if stored := v.Session(s.ID); stored != nil && v.InMidTurn(stored) {
			q.Sessions = append(q.Sessions, s.ID)
		}
	}
	turns := []report.UnfinishedTurn{}
	if len(q.Sessions) == 0 {
		return turns, nil
	}
	rows, err := c.activityOf(v, q)
	for _, row := range rows {
		if !row.TurnOpen && row.State != activity.Dead {
			continue
		}
		turn := report.UnfinishedTurn{SessionID: row.SessionID, Open: row.TurnOpen, State: string(row.State), Label: row.Label()}
		if !row.Certain && time.Since(v.Session(row.SessionID).LastActive()) > 24*time.Hour {
			turn.Label = "long silent" // A guess at what it is doing would mislead.
		}
		turns = append(turns, turn)
	}
	return turns, err
}
