package daemon

import (
	"errors"
	"slices"
	"testing"

	"github.com/codexd/codexd/index"
)

func countSessions(c *call, _ struct{}) (n int, err error) {
	err = c.read(func(v *index.View) error {
		rows, err := v.List(index.Listing{})
		n = len(rows)
		return err
	})
	return n, err
}

var sessionCounts = streamOfChanges("/test/counts", route[struct{}, int]{needs: stored, handle: countSessions}, 0)

// countdown sends the numbers from its request down to 1. Below 0 it is refused.
var countdown = stream[int, int]{
	path:   "/test/countdown",
	resume: func(_, last int) int { return last - 1 },
	run: func(s *streamCall, from int, send func(int) error) (err error) {
		if from < 0 {
			return badRequest(errors.New("too low"))
		}
		for n := from; n > 0 && err == nil; n-- {
			if err = s.use(noSync, func(*call) error { return nil }); err == nil {
				err = send(n)
			}
		}
		return err
	},
}

var errEnough = errors.New("enough")

func TestAFollowerSeesChangesAndHoldsNothing(t *testing.T) {
	withAndWithoutDaemon(t, []endpoint{sessionCounts}, func(r *rig, start func()) {
		start()
		var counts []int
		err := sessionCounts.follow(r.Context(), r.client(), struct{}{}, func(n int) error {
			if slices.Contains(counts, n) {
				return nil // it came again with a new notice
			}
			if counts = append(counts, n); n == 2 {
				return errEnough
			}
			_, err := r.client().Rebuild(r.Context()) // it needs the store to itself
			r.addSession([]string{"1", "2"}[n])
			return err
		})
		if !errors.Is(err, errEnough) || !slices.Equal(counts, []int{0, 1, 2}) {
			r.Errorf("got %v, %v", counts, err)
		}
	})
}

func TestAStreamEndsOrFails(t *testing.T) {
	withAndWithoutDaemon(t, []endpoint{countdown}, func(r *rig, start func()) {
		start()
		var got []int
		collect := func(n int) error {
			got = append(got, n)
			return nil
		}
		r.check(countdown.follow(r.Context(), r.client(), 3, collect))
		if err := countdown.follow(r.Context(), r.client(), -1, collect); KindOf(err) != KindBadRequest || !slices.Equal(got, []int{3, 2, 1}) {
			r.Errorf("got %v, %v", got, err)
		}
	})
}

func TestAStreamCarriesOnWhenADaemonStartsAndStops(t *testing.T) {
	t.Parallel()
	r := newRig(t, countdown, sessionCounts)
	var got []int
	var stop func()
	r.check(countdown.follow(t.Context(), r.client(), 4, func(n int) error {
		if got = append(got, n); n == 3 {
			stop = r.startDaemon()
		}
		return nil
	}))
	err := sessionCounts.follow(t.Context(), r.client(), struct{}{}, func(n int) error {
		if n == 1 {
			return errEnough
		}
		stop()
		r.addSession("1")
		return nil
	})
	if !errors.Is(err, errEnough) || !slices.Equal(got, []int{4, 3, 2, 1}) {
		t.Errorf("got %v, %v", got, err)
	}
}
