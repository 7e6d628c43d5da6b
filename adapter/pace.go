package adapter

import (
	"cmp"
	"slices"
	"time"
)

// SameWindow reports whether two readings are of one window and between the
// same two resets. Readings differ a little on when the reset is due.
func (r RateLimit) SameWindow(other RateLimit) bool {
	const jitter = 10 * time.Minute
	return r.LimitID == other.LimitID && r.WindowMinutes == other.WindowMinutes &&
		r.ResetsAt.Time().Sub(other.ResetsAt.Time()).Abs() <= jitter
}

// FullAt returns when a usage window will be full, counted from its newest
// reading at the pace of the last fifth of its length. The readings are of one
// window, in any order. The result is 0 if the window resets first, or if they
// span less than a minute or show no growth.
func FullAt(readings []RateLimit) Instant {
	const minute Instant = 60 * 1000
	if len(readings) == 0 {
		return 0
	}
	readings = slices.SortedFunc(slices.Values(readings), func(a, b RateLimit) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.UsedPercent, b.UsedPercent))
	})
	newest := readings[len(readings)-1]
	if newest.UsedPercent >= 100 {
		return newest.At
	}
	recently := newest.At - Instant(max(newest.WindowMinutes/5, 1))*minute
	var base *RateLimit
	for i, r := range slices.Backward(readings) {
		if r.At == 0 || !r.SameWindow(newest) || newest.At-r.At < minute {
			continue
		}
		if base == nil || r.At >= recently { // an older reading serves only if there is no recent one
			base = &readings[i]
		}
	}
	if base == nil || base.UsedPercent >= newest.UsedPercent {
		return 0
	}
	perPercent := float64(newest.At-base.At) / (newest.UsedPercent - base.UsedPercent)
	full := newest.At + Instant((100-newest.UsedPercent)*perPercent)
	if newest.ResetsAt != 0 && full >= newest.ResetsAt {
		return 0
	}
	return full
}
