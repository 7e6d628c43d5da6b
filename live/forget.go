package live

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/live/internal/ledger"
)

// Forget removes all that the engine holds of these sessions from the bytes of
// its file: alerts, analysts' memory and queued deliveries. The feed must bring
// no more of them afterwards.
func (e *Engine) Forget(sessions ...string) error {
	e.stepping.Lock()
	defer e.stepping.Unlock()
	e.mu.Lock()
	defer e.mu.Unlock()

	now := adapter.InstantOf(time.Now())
	gone := func(session string) bool { return slices.Contains(sessions, session) }
	e.state.forget(gone, now)
	e.unannounced = slices.DeleteFunc(e.unannounced, func(a Alert) bool { return gone(a.SessionID) })
	err := errors.Join(
		e.publish(now),
		deleteRows(e.ledger, ledger.Alerts, func(a *Alert) bool { return gone(a.SessionID) }),
		deleteRows(e.ledger, ledger.Outbox, func(p *delivery) bool { return gone(p.Alert.SessionID) }),
	)
	return errors.Join(err, e.save(), e.ledger.Compact())
}

// SetAside returns the damaged files in dir that [Open] has set aside. Forget
// cannot reach what they hold.
func SetAside(dir string) []string { return ledger.SetAside(filepath.Join(dir, FileName)) }

func (s *state) forget(gone func(session string) bool, now adapter.Instant) {
	for key, t := range s.tracks.rows {
		if gone(t.Session) {
			s.tracks.set(key, nil)
		}
	}
	for key, m := range s.watches.rows {
		if slices.ContainsFunc(slices.Collect(maps.Keys(m.Members)), gone) {
			// An analyst's memory is opaque, so one that others share starts afresh.
			m.Episodes = slices.DeleteFunc(m.Episodes, func(ep episode) bool { return gone(ep.Alert.SessionID) })
			m.reset(now)
			s.watches.set(key, m)
		}
	}
}

func deleteRows[T any](l *ledger.Ledger, name ledger.Table, match func(*T) bool) error {
	t, err := loadTable[T](l, name)
	for key, row := range t.rows {
		if match(row) {
			l.Delete(name, key)
		}
	}
	return err
}
