package daemon

import (
	"bufio"
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/goccy/go-json"

	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/live"
)

const (
	followPath     = "/v1/alerts/follow"
	reconnectPause = 250 * time.Millisecond
)

// Alerts returns each alert as it stands, oldest first.
func (c *Client) Alerts(ctx context.Context) ([]live.Alert, error) {
	return alertsRoute.ask(ctx, c, struct{}{})
}

var alertsRoute = route[struct{}, []live.Alert]{
	path: "/v1/alerts", needs: asItIs,
	handle: func(c *call, _ struct{}) (alerts []live.Alert, err error) {
		if !c.service.isDaemon() {
			c.notify("no daemon is running, so no alert is raised or resolved; `codexd install` starts one")
		}
		err = c.service.withAlerts(func(e *live.Engine) (err error) {
			alerts, err = e.Alerts()
			return err
		})
		return inScope(c.scope, alerts), err
	},
}

// inScope keeps the alerts of the homes asked about, or all if none were.
func inScope(scope index.Scope, alerts []live.Alert) []live.Alert {
	return slices.DeleteFunc(alerts, func(a live.Alert) bool {
		return len(scope.Homes) > 0 && !slices.Contains(scope.Homes, string(a.Home))
	})
}

// alertStream answers with one response a line: the alerts as they stand, and
// then each change. It hangs up on a reader that falls far behind.
type alertStream struct{}

func (alertStream) register(mux *http.ServeMux, s *service) {
	mux.HandleFunc("POST "+followPath, func(w http.ResponseWriter, r *http.Request) {
		asked, ok := readRequest[struct{}](w, r)
		if !ok {
			return
		}
		alerts, changes, stop, err := s.alerts.Follow()
		if err != nil {
			refuse(w, http.StatusUnprocessableEntity, err)
			return
		}
		defer stop()
		c := &call{service: s, scope: asked.Scope}
		c.noteOtherSettings()
		for ok {
			line := response[[]live.Alert]{Body: inScope(asked.Scope, alerts), Notices: c.notices}
			if json.NewEncoder(w).Encode(line) != nil || http.NewResponseController(w).Flush() != nil {
				return
			}
			alerts, c.notices = make([]live.Alert, 1), nil
			select {
			case <-r.Context().Done():
				return
			case alerts[0], ok = <-changes:
			}
		}
	})
}

// FollowAlerts calls show with the alerts as they stand, and then with those
// that fire, rise in severity or resolve, until ctx ends or show fails. It waits
// for a daemon, and carries on across a restart without missing an alert.
func (c *Client) FollowAlerts(ctx context.Context, show func([]live.Alert) error) error {
	type version struct {
		live.Severity
		live.State
	}
	shown := map[string]version{}
	showNew := func(alerts []live.Alert) error {
		return show(slices.DeleteFunc(alerts, func(a live.Alert) bool {
			before := shown[a.ID]
			shown[a.ID] = version{a.Severity, a.State}
			return before == shown[a.ID]
		}))
	}
	for told := false; ; {
		if conn, err := c.dial(); err == nil {
			if err := c.readAlerts(ctx, conn, showNew); !errors.Is(err, errHungUp) {
				return err
			}
			told = false
		} else if !told {
			told = true
			c.notify("waiting for a daemon, which alone raises alerts; `codexd start` starts one")
		}
		if !sleep(ctx, reconnectPause) {
			return ctx.Err()
		}
	}
}

func (c *Client) readAlerts(ctx context.Context, conn net.Conn, show func([]live.Alert) error) error {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	reply, err := c.post(ctx, conn, followPath, request[struct{}]{Scope: c.scope()})
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	defer conn.Close() // first, or closing the body would wait for the stream's end
	for lines := bufio.NewReader(reply.Body); ; {
		var answer response[[]live.Alert]
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return hungUp(ctx, err)
		}
		if err := json.Unmarshal(line, &answer); err != nil {
			return err
		}
		if c.notify(answer.Notices...); answer.Error != "" {
			return errors.New(answer.Error)
		}
		if err := show(answer.Body); err != nil {
			return err
		}
	}
}
