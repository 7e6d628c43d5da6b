package live

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/codexd/codexd/adapter"
)

// A replay is a watch over a whole session. It keeps resolved alerts apart, as
// the engine does, so that they do not slow what follows.
type replay struct {
	*Watch
	resolved map[string]Alert
}

func (r *replay) setResolvedAside() {
	r.memory.Episodes = slices.DeleteFunc(r.memory.Episodes, func(e episode) bool {
		_, over := r.resolved[e.Alert.ID]
		if !over && e.Alert.State == Resolved {
			e.mask()
			r.resolved[e.Alert.ID], over = e.Alert, true
		}
		return over
	})
}

// alerts returns every alert that the watch has raised, in no order.
func (r *replay) alerts() (alerts []Alert) {
	r.setResolvedAside()
	for _, alert := range r.resolved {
		alerts = append(alerts, alert)
	}
	for _, e := range r.memory.Episodes {
		e.mask()
		alerts = append(alerts, e.Alert)
	}
	return alerts
}

// events replays a session, one rollout after another. Times are made never to
// go back, so that merging by them keeps the order.
func (s Stream) events(yield func(event) bool) {
	var (
		from    = originOf(s.Session)
		t       track
		rollout string
		pending []moment // in order; a call's end waits here until the file has been read that far
		events  []event
		clock   adapter.Instant
	)
	flush := func(beforeLine int) bool {
		done := 0
		for events = events[:0]; done < len(pending) && pending[done].line < beforeLine; done++ {
			events = t.appendEvents(events, from, pending[done])
		}
		pending = pending[done:]
		for _, e := range events {
			clock = max(clock, e.at)
			if e.at = clock; !yield(e) {
				return false
			}
		}
		return true
	}
	for span := range s.Spans {
		if !adapter.IsOwn(span) {
			continue
		}
		if span.Rollout != rollout {
			if !flush(math.MaxInt) {
				return
			}
			t, rollout = track{}, span.Rollout
		}
		if !flush(firstLine(&span)) {
			return
		}
		for _, m := range appendMoments(nil, &span, true) {
			at, _ := slices.BinarySearchFunc(pending, m, compareMoments)
			pending = slices.Insert(pending, at, m)
		}
	}
	flush(math.MaxInt)
}

// mergeEvents yields the events of a session and its subagents in order of time.
func mergeEvents(root Stream, subagents []Stream) iter.Seq[event] {
	return func(yield func(event) bool) {
		var readers []*eventReader // by the time of their next event
		for _, s := range subagents {
			r := &eventReader{head: event{at: adapter.InstantOf(*cmp.Or(s.Session.CreatedAt, &time.Time{}))}}
			next, stop := iter.Pull(s.events)
			defer stop()
			r.next, readers = next, insertReader(readers, r)
		}
		yieldBefore := func(at adapter.Instant) bool {
			for len(readers) > 0 && readers[0].head.at < at {
				r, more := readers[0], false
				if readers = readers[1:]; r.head.origin != nil && !yield(r.head) {
					return false
				}
				if r.head, more = r.next(); more {
					readers = insertReader(readers, r)
				}
			}
			return true
		}
		for e := range root.events {
			if !yieldBefore(e.at) || !yield(e) {
				return
			}
		}
		yieldBefore(math.MaxInt64)
	}
}

// An eventReader has a subagent's next event at hand. Until that subagent's time
// comes, head is only a placeholder, so that none of its spans is loaded early.
type eventReader struct {
	head event
	next func() (event, bool)
}

func insertReader(readers []*eventReader, r *eventReader) []*eventReader {
	at, _ := slices.BinarySearchFunc(readers, r.head.at, func(other *eventReader, at adapter.Instant) int { return cmp.Compare(other.head.at, at) })
	return slices.Insert(readers, at, r)
}
