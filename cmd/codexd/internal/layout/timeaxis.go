package layout

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/cmd/codexd/internal/page"
	"github.com/codexd/codexd/cmd/codexd/internal/term"
)

// A stretch is a span of time.
type stretch struct{ from, to adapter.Instant }

// A timeAxis places times on a chart. Long pauses are drawn short, or a session
// resumed the next day would be two slivers.
type timeAxis struct {
	busy    []stretch
	offsets []float64 // of each busy stretch, in drawn milliseconds
	pause   float64   // the drawn length of a pause
	length  float64
}

// newTimeAxis takes at least one stretch of activity, in any order.
func newTimeAxis(active []stretch) timeAxis {
	const shortestPause = 2 * 60 * 1000
	slices.SortFunc(active, func(a, b stretch) int { return cmp.Compare(a.from, b.from) })
	var axis timeAxis
	for _, s := range active {
		if n := len(axis.busy); n > 0 && s.from-axis.busy[n-1].to < shortestPause {
			axis.busy[n-1].to = max(axis.busy[n-1].to, s.to)
		} else {
			axis.busy = append(axis.busy, stretch{s.from, max(s.from, s.to)})
		}
	}
	work := 1.0
	for _, s := range axis.busy {
		work += float64(s.to - s.from)
	}
	axis.pause = work / float64(max(50, 4*len(axis.busy)))
	for _, s := range axis.busy {
		axis.offsets = append(axis.offsets, axis.length)
		axis.length += float64(s.to-s.from) + axis.pause
	}
	axis.length = max(axis.length-axis.pause, 1)
	return axis
}

// at returns the position of t, from 0 to 1.
func (a timeAxis) at(t adapter.Instant) float64 {
	i := max(sort.Search(len(a.busy), func(i int) bool { return a.busy[i].from > t })-1, 0)
	s := a.busy[i]
	return (a.offsets[i] + float64(min(max(t, s.from), s.to)-s.from)) / a.length
}

func (a timeAxis) ticks(zone *time.Location) []page.Tick {
	const intervals = 4
	format := time.TimeOnly
	first, last := a.busy[0].from.Time().In(zone), a.busy[len(a.busy)-1].to.Time().In(zone)
	if first.Format(time.DateOnly) != last.Format(time.DateOnly) {
		format = "Jan 2 15:04"
	} else if last.Sub(first) < intervals*time.Second {
		format += ".000"
	}
	var ticks []page.Tick
	for n := range intervals + 1 {
		at := float64(n) / intervals
		i := sort.Search(len(a.offsets), func(i int) bool { return a.offsets[i] > at*a.length }) - 1
		t := min(a.busy[i].from+adapter.Instant(at*a.length-a.offsets[i]+0.5), a.busy[i].to)
		ticks = append(ticks, page.Tick{At: at, Label: t.Time().In(zone).Format(format)})
	}
	return ticks
}

// pauses returns where time was left out, unless there are too many to draw.
func (a timeAxis) pauses() []page.Tick {
	var ticks []page.Tick
	for i := 1; i < len(a.busy) && len(a.busy) <= 40; i++ {
		idle := int64(a.busy[i].from - a.busy[i-1].to)
		ticks = append(ticks, page.Tick{At: (a.offsets[i] - a.pause/2) / a.length, Label: "idle for " + term.Duration(&idle)})
	}
	return ticks
}
