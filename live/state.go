package live

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/live/internal/ledger"
)

// state is what the engine knows of the sessions that are active. Sessions that
// have gone quiet leave it, so it does not grow with history.
type state struct {
	cursor, storedCursor cursor
	tracks               table[track]  // by rollout id
	watches              table[memory] // by watchKey
	mustSave             bool
	resumed              bool // the cursor has been checked against the feed
	savedAt              adapter.Instant
}

type cursor struct {
	Feed  string `json:"feed"`
	Stamp uint64 `json:"stamp"`
	Proof int64  `json:"proof,omitempty"` // see [StoreFeed.Proof]
	// Since is when the engine first ran on this feed. All before is history.
	Since adapter.Instant `json:"since"`
}

func loadState(l *ledger.Ledger) (*state, error) {
	place, err1 := get[cursor](l, ledger.Meta, "cursor")
	tracks, err2 := loadTable[track](l, ledger.Tracks)
	watches, err3 := loadTable[memory](l, ledger.Watches)
	place = cmp.Or(place, &cursor{})
	return &state{cursor: *place, storedCursor: *place, tracks: tracks, watches: watches}, errors.Join(err1, err2, err3)
}

func (s *state) store(l *ledger.Ledger) error {
	var err error
	if s.cursor != s.storedCursor {
		s.storedCursor, err = s.cursor, put(l, ledger.Meta, "cursor", s.cursor)
	}
	return errors.Join(err, s.tracks.store(l), s.watches.store(l))
}

func watchKey(rule, owner string) string { return rule + "\x00" + owner }

func splitWatchKey(key string) (rule, owner string) {
	rule, owner, _ = strings.Cut(key, "\x00")
	return rule, owner
}

// read returns the next page of the feed and moves the cursor past it. What an
// older copy of the feed brings again is dropped by the tracks, which stay.
func (s *state) read(feed StoreFeed, horizon, now adapter.Instant) (batches []Batch, more bool, err error) {
	if s.cursor.Feed != feed.ID() {
		s.restart(feed.ID(), now)
	}
	next := s.cursor
	if !s.resumed {
		if next.Stamp, err = feed.Resume(next.Stamp, next.Proof); err != nil {
			return nil, false, err
		}
	}
	if batches, next.Stamp, err = feed.Read(next.Stamp, horizon.Time()); err != nil {
		return nil, false, err
	}
	if more = next.Stamp != s.cursor.Stamp || !s.resumed; more {
		if next.Proof, err = feed.Proof(next.Stamp); err != nil {
			return nil, false, err
		}
	}
	s.cursor, s.resumed = next, true
	return batches, more, nil
}

// restart begins on a new feed, which will tell of every session again.
func (s *state) restart(feed string, now adapter.Instant) {
	s.cursor = cursor{Feed: feed, Since: now}
	for key := range s.tracks.rows {
		s.tracks.set(key, nil)
	}
	for key, m := range s.watches.rows {
		m.reset(now)
		s.watches.set(key, m)
	}
	s.mustSave = true
}

// events returns what is new in batches and happened after the horizon.
func (s *state) events(batches []Batch, horizon, now adapter.Instant) []event {
	var events []event
	for _, batch := range batches {
		t, tracked := s.tracks.rows[batch.Rollout]
		if !tracked {
			t = &track{Session: batch.Session.ID, History: batch.Reread}
		}
		switch {
		case batch.Session.BoundaryUnknown: // an old fork's copied history cannot be told from its own work
			*t = track{Session: t.Session, History: true}
			t.markSeen(batch.Spans)
		case batch.Reread:
			events = append(events, t.reread(&batch.Session, batch.Spans)...)
		default:
			t.History = false
			events = append(events, t.events(&batch.Session, batch.Spans)...)
		}
		t.Last = min(t.Last, now)
		s.tracks.set(batch.Rollout, t)
	}
	// Another machine's clock may be a little ahead. A time far ahead is simply
	// wrong, and says nothing of how recent the span is.
	events = slices.DeleteFunc(events, func(e event) bool { return e.at <= horizon || e.at > activeWithin.after(now) })
	for i := range events {
		events[i].at = min(events[i].at, now)
	}
	return events
}

// expire ends the sessions that have gone quiet. That is saved only along with
// something else, since it would happen again: an idle engine writes nothing.
func (s *state) expire(now adapter.Instant, quiet Duration, forgetAfter func(watchKey string) Duration) {
	for key, t := range s.tracks.rows {
		if quiet.after(t.Last) <= now {
			s.tracks.set(key, nil)
		}
	}
	for key, m := range s.watches.rows {
		if m.expire(now, forgetAfter(key)) {
			s.watches.set(key, m)
		}
	}
}

// firing counts the alerts that are firing.
func (s *state) firing() int {
	n := 0
	for _, m := range s.watches.rows {
		for _, ep := range m.Episodes {
			if ep.Stored {
				n++
			}
		}
	}
	return n
}

// nextWork returns when time alone next changes something, or zero.
func (s *state) nextWork(now adapter.Instant, forgetAfter func(watchKey string) Duration) (next time.Time) {
	for key, m := range s.watches.rows {
		next = earlier(next, forgetAfter(key).after(m.Last).Time())
		if m.Due > now { // otherwise its rule has been switched off
			next = earlier(next, m.Due.Time())
		}
		if m.Polls {
			next = earlier(next, now.Time().Add(writerPause))
		}
	}
	return next
}
