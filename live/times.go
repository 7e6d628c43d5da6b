package live

import (
	"time"

	"github.com/codexd/codexd/adapter"
)

const day = Duration(24 * time.Hour)

// instant returns 0 for nil.
func instant(t *time.Time) adapter.Instant {
	if t == nil {
		return 0
	}
	return adapter.InstantOf(*t)
}

// earlier returns the earlier of two times, where zero is never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
