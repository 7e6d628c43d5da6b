// Package period reads times as people write them, in a question or in a flag.
package period

import (
	"time"
)

// A Period is a stretch of time. An end that is zero is open, and Until is exclusive.
type Period struct {
	Since, Until time.Time
	// Problem says why the words name no time. It is worded to follow them.
	Problem string
	// moment is set where the words stand for one, as in "2 hours ago".
	moment time.Time
}

// String words the period so that it can end a sentence: "on 2026-03-09",
// "from 2026-03-02 to 2026-03-08" or "since 2026-03-11 14:00".
func (p Period) String() string {
	show := func(t time.Time, daysBack int) string {
		if t.Equal(startOf("day", t)) {
			return t.AddDate(0, 0, -daysBack).Format(time.DateOnly)
		}
		return t.Format("2006-01-02 15:04")
	}
	first, last := show(p.Since, 0), show(p.Until, 1)
	switch {
	case p.Since.IsZero() && p.Until.IsZero():
		return ""
	case p.Until.IsZero():
		return "since " + first
	case p.Since.IsZero():
		return "up to " + last
	case first == last:
		return "on " + first
	}
	return "from " + first + " to " + last
}
