package live

import (
	"slices"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/live/internal/ledger"
)

const (
	// activeWithin is how lately a session must have written for trouble that
	// the engine learns of late to be worth an alert.
	activeWithin = Duration(5 * time.Minute)
	// maxAlerts is about how many alerts are kept. The oldest resolved ones go.
	maxAlerts  = 5000
	pruneEvery = 100
)

// publish moves what the analysts have found into the ledger. The caller holds
// both locks.
func (e *Engine) publish(now adapter.Instant) error {
	s := e.state
	var changes []*episode
	for key := range s.watches.changed {
		if m := s.watches.rows[key]; m != nil {
			for i := range m.Episodes {
				if ep := &m.Episodes[i]; ep.Stored && ep.changed || !ep.Stored && s.deservesAlert(m, ep, now) {
					changes = append(changes, ep)
				}
			}
		}
	}
	slices.SortFunc(changes, func(a, b *episode) int { return compareAlerts(a.Alert, b.Alert) })
	for _, ep := range changes {
		if err := e.record(&ep.Alert, now); err != nil {
			return err
		}
		ep.Stored, ep.changed = true, false
	}
	for key := range s.watches.changed {
		if m := s.watches.rows[key]; m != nil {
			m.Episodes = slices.DeleteFunc(m.Episodes, func(ep episode) bool { return ep.Alert.State == Resolved })
			if m.Last == 0 {
				s.watches.set(key, nil)
			}
		}
	}
	return nil
}

// deservesAlert reports whether an unpublished episode deserves an alert. One
// that does not stays with its analyst, and may deserve one if it goes on.
func (s *state) deservesAlert(m *memory, ep *episode, now adapter.Instant) bool {
	if ep.Timed {
		// If it has already resolved, the session may never have been silent: its file was just read late.
		return ep.RaisedAt >= s.cursor.Since && ep.Alert.State == Firing
	}
	return ep.RaisedAt >= s.cursor.Since && activeWithin.after(max(ep.RaisedAt, m.Members[ep.Alert.SessionID].Last)) >= now
}

// record stores a version of an alert, and queues it for those who should hear.
func (e *Engine) record(a *Alert, now adapter.Instant) error {
	old, err := get[Alert](e.ledger, ledger.Alerts, a.ID)
	if err != nil {
		return err
	}
	if old != nil {
		if old.State == Resolved {
			*a = *old // an analyst that started afresh has found it again
			return nil
		}
		a.FiredAt = old.FiredAt
		if !a.Severity.AtLeast(old.Severity) {
			a.Severity = old.Severity
		}
	} else if e.added++; e.added%pruneEvery == 1 {
		if err := e.prune(); err != nil {
			return err
		}
	}
	if old == nil || old.Severity != a.Severity || old.State != a.State {
		e.state.mustSave = true
		e.unannounced = append(e.unannounced, *a)
		if err := e.enqueue(old, *a, now); err != nil {
			return err
		}
	}
	return put(e.ledger, ledger.Alerts, a.ID, a)
}

func (e *Engine) prune() error {
	alerts, err := e.alerts()
	for _, a := range alerts[:max(0, len(alerts)-maxAlerts)] {
		if a.State == Resolved {
			e.ledger.Delete(ledger.Alerts, a.ID)
		}
	}
	return err
}

// Alerts returns each alert as it stands, oldest first.
func (e *Engine) Alerts() ([]Alert, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.alerts()
}

func (e *Engine) alerts() ([]Alert, error) {
	stored, err := loadTable[Alert](e.ledger, ledger.Alerts)
	alerts := make([]Alert, 0, len(stored.rows))
	for _, a := range stored.rows {
		alerts = append(alerts, *a)
	}
	slices.SortFunc(alerts, compareAlerts)
	return alerts, err
}
