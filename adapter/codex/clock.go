package codex

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/codex/internal/wire"
)

// clockSlack is how far a writer's clock may be ahead of ours, as when it is on
// another machine and in the wrong zone.
const clockSlack = 24 * time.Hour

// latestPossible returns the latest time at which a line can have been written.
func latestPossible() adapter.Instant {
	now := time.Now()
	if now.Year() < 2026 { // our own clock is not set, and proves nothing
		return math.MaxInt64
	}
	return adapter.InstantOf(now.Add(clockSlack))
}

// notFuture returns at, or unknown if that time has not come yet. Such a time
// would keep its session the newest, and its rate limits the latest, until then.
func (c *Converter) notFuture(at adapter.Instant) adapter.Instant {
	if at > c.latestPossible {
		return 0
	}
	return at
}

// A clock reads the times of lines. Most fall in the same minute as the one before,
// so it parses only their seconds.
type clock struct {
	minute string // as in "2026-01-02T15:04:"
	start  adapter.Instant
}

// read returns what parseTime does.
func (c *clock) read(text string) adapter.Instant {
	const minuteLength = len("2006-01-02T15:04:")
	if len(text) != minuteLength+len("05.000Z") || text[minuteLength+2] != '.' || text[len(text)-1] != 'Z' {
		return parseTime(text)
	}
	seconds, secondsErr := strconv.ParseUint(text[minuteLength:minuteLength+2], 10, 8)
	ms, msErr := strconv.ParseUint(text[minuteLength+3:len(text)-1], 10, 16)
	if minute := text[:minuteLength]; minute != c.minute {
		c.minute, c.start = minute, parseTime(minute+"00Z")
	}
	if c.start == 0 || secondsErr != nil || msErr != nil || seconds >= 60 {
		return parseTime(text)
	}
	return c.start + adapter.Instant(seconds*1000+ms)
}

// setTime finds the time of the line at hand. A line without a usable one takes
// that of the line before.
func (c *Converter) setTime(r *wire.Record) {
	t, p := &c.state.Turns, &r.Payload
	imported := t.ImportedAt
	if isTurnStart(r) {
		imported = c.importTime(p)
	}
	c.now = cmp.Or(imported, c.notFuture(c.clock.read(r.Timestamp)), c.now, t.Latest, c.summary.Created)
	t.Latest = c.now
}

func isImportedTurn(id string) bool { return strings.HasPrefix(id, "external-import-turn-") }

// importTime returns when a turn imported from another agent really began. Its
// lines all bear the time of the import.
func (c *Converter) importTime(start *wire.Payload) adapter.Instant {
	if !isImportedTurn(start.TurnID) {
		return 0
	}
	return c.notFuture(plausible(start.StartedAt * 1000))
}
