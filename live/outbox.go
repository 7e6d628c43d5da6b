package live

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/live/internal/ledger"
	"github.com/codexd/codexd/live/internal/sink"
)

const (
	maxQueued    = 500 // for each sink; the oldest give way
	firstBackoff = time.Second
	maxBackoff   = 5 * time.Minute
)

// A delivery is an alert that waits for a sink. A later version takes its place.
type delivery struct {
	Alert  Alert           `json:"alert"`
	Queued adapter.Instant `json:"queued"`
}

func (r *route) key(alertID string) string { return r.name + "\x00" + alertID }

// enqueue puts a change in the outbox of each route that wants it.
func (e *Engine) enqueue(old *Alert, a Alert, now adapter.Instant) error {
	repeated, err := e.episodeHasAlert(a)
	if err != nil {
		return err
	}
	for _, r := range e.routes {
		if !r.wants(old, a, repeated, now) {
			continue
		}
		if err := put(e.ledger, ledger.Outbox, r.key(a.ID), delivery{a, now}); err != nil {
			return err
		}
	}
	return nil
}

// episodeHasAlert reports whether another alert, as severe as a, was raised about the same episode.
func (e *Engine) episodeHasAlert(a Alert) (bool, error) {
	for _, m := range e.state.watches.rows {
		for _, ep := range m.Episodes {
			if !ep.Stored || !sameEpisode(a, ep.Alert) {
				continue
			}
			// The episode may have grown more severe just now, without anyone being told yet.
			if stored, err := get[Alert](e.ledger, ledger.Alerts, ep.Alert.ID); err != nil || stored != nil && stored.Severity.AtLeast(a.Severity) {
				return true, err
			}
		}
	}
	return false, nil
}

// queue returns what waits for r, oldest first. The caller holds mu.
func (e *Engine) queue(r *route) ([]delivery, error) {
	outbox, err := loadTable[delivery](e.ledger, ledger.Outbox)
	var queue []delivery
	for key, p := range outbox.rows {
		if strings.HasPrefix(key, r.key("")) {
			queue = append(queue, *p)
		}
	}
	slices.SortFunc(queue, func(a, b delivery) int {
		return cmp.Or(cmp.Compare(a.Queued, b.Queued), compareAlerts(a.Alert, b.Alert))
	})
	return queue, err
}

// deliver empties r's queue until ctx ends. A delivery leaves the outbox only
// after the sink has taken it, so a crash in between sends it twice.
func (e *Engine) deliver(ctx context.Context, r *route) {
	failures, backoff := 0, firstBackoff
	for ctx.Err() == nil {
		queue, err := e.trim(r)
		if err == nil && len(queue) == 0 {
			failures, backoff = 0, firstBackoff
			sleep(ctx, r.wake, time.Time{})
			continue
		}
		if err == nil {
			// Deliveries take turns, so one that always fails holds up no other.
			err = e.attempt(ctx, r, queue[failures%len(queue)])
		}
		if ctx.Err() != nil {
			return
		}
		e.report("sink "+r.name, err)
		if err == nil || errors.Is(err, sink.ErrRejected) {
			failures, backoff = 0, firstBackoff
			continue
		}
		wake, pause := r.wake, backoff // a new alert is worth a try at once
		if busy, is := errors.AsType[*sink.BusyError](err); is {
			wake, pause = nil, max(busy.RetryAfter, backoff)
		}
		select {
		case <-ctx.Done():
		case <-wake:
		case <-time.After(pause):
		}
		failures, backoff = failures+1, min(2*backoff, maxBackoff)
	}
}

// trim drops what is too old or too much, and returns the rest of r's queue.
func (e *Engine) trim(r *route) ([]delivery, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.unannounced) > 0 {
		return nil, nil // they could not be saved; announce wakes the route once they are
	}
	queue, err := e.queue(r)
	now, dropped := adapter.InstantOf(time.Now()), false
	for len(queue) > maxQueued || len(queue) > 0 && r.keep.after(queue[0].Queued) < now {
		e.ledger.Delete(ledger.Outbox, r.key(queue[0].Alert.ID))
		queue, dropped = queue[1:], true
		r.dropped++
	}
	if dropped {
		err = e.ledger.Commit()
	}
	return queue, err
}

func (e *Engine) attempt(ctx context.Context, r *route, p delivery) error {
	sendErr := r.send(ctx, p.Alert)
	if sendErr != nil && !errors.Is(sendErr, sink.ErrRejected) {
		return sendErr
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if sendErr != nil {
		r.dropped++
	}
	key := r.key(p.Alert.ID)
	current, err := get[delivery](e.ledger, ledger.Outbox, key)
	if current != nil && current.Alert.Severity == p.Alert.Severity && current.Alert.State == p.Alert.State {
		e.ledger.Delete(ledger.Outbox, key)
		err = e.ledger.Commit()
	}
	return cmp.Or(sendErr, err)
}
