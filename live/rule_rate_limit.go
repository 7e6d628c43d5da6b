package live

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/codexd/codexd/adapter"
)

func init() {
	Register("rate-limit-near", Global, func() Rule { return &rateLimitRule{Percent: 90} })
}

// rateLimitRule finds a usage window that is nearly spent. A window belongs to
// the account, so one alert serves all the sessions that report it.
type rateLimitRule struct {
	Percent float64 `toml:"percent"`
}

func (r *rateLimitRule) Validate() error { return between("percent", r.Percent, 1, 100) }

func (r *rateLimitRule) NewAnalyst() Analyst { return &rateLimit{rule: r} }

type rateLimit struct {
	rule    *rateLimitRule
	Windows []fullWindow
}

type fullWindow struct {
	adapter.RateLimit // the highest reading
	Episode           string
}

// resetJitter is how far two readings of one window may differ on its reset.
const resetJitter = 10 * time.Minute

func (f fullWindow) is(r adapter.RateLimit) bool {
	return f.LimitID == r.LimitID && f.WindowMinutes == r.WindowMinutes && f.ResetsAt.Time().Sub(r.ResetsAt.Time()).Abs() <= resetJitter
}

func (a *rateLimit) Observe(w *Watch, span adapter.Span) {
	if span.Turn == nil {
		return
	}
	for _, r := range span.Turn.RateLimits {
		r.At = cmp.Or(r.At, w.now)
		i := slices.IndexFunc(a.Windows, func(f fullWindow) bool { return f.is(r) })
		switch {
		case r.ResetsAt != 0 && r.ResetsAt <= w.now: // a stale reading
		case i >= 0 && r.At > a.Windows[i].At && r.UsedPercent < a.rule.Percent/2: // it was reset early
			w.Resolve(a.Windows[i].Episode)
			a.Windows = slices.Delete(a.Windows, i, i+1)
		case i >= 0 && r.UsedPercent > a.Windows[i].UsedPercent:
			a.Windows[i].RateLimit = r
			a.Windows[i].raise(w, span)
		case i < 0 && r.UsedPercent >= a.rule.Percent:
			full := fullWindow{r, windowName(r)}
			a.Windows = newest(append(a.Windows, full), maxFiring)
			full.raise(w, span)
		}
	}
}

// windowName is the same whoever reports the window, and however late.
func windowName(r adapter.RateLimit) string {
	end := r.ResetsAt.Time().Round(resetJitter)
	if r.ResetsAt == 0 {
		end = r.At.Time().Truncate(time.Duration(r.WindowMinutes) * time.Minute)
	}
	return fmt.Sprintf("%s/%d/%d", r.LimitID, r.WindowMinutes, end.Unix())
}

func (f fullWindow) raise(w *Watch, span adapter.Span) {
	claim := fmt.Sprintf("%.0f%% of the %s limit is used", f.UsedPercent, cmp.Or(f.LimitID, "account's"))
	if f.WindowMinutes > 0 {
		claim += ", in a window of " + inWords(time.Duration(f.WindowMinutes)*time.Minute)
	}
	if f.ResetsAt != 0 {
		claim += ". It resets at " + f.ResetsAt.Time().Format("15:04 UTC on 2 January")
	}
	w.Raise(f.Episode, Finding{
		Severity: Medium,
		Title:    "A usage limit is nearly reached",
		Claim:    claim + ".",
		Action:   "Finish what matters most, or switch to a smaller model: at 100% turns stop until the reset.",
		SpanIDs:  []string{span.ID()},
	})
}

func (a *rateLimit) Tick(w *Watch) (next time.Time) {
	a.Windows = slices.DeleteFunc(a.Windows, func(f fullWindow) bool {
		over := f.ResetsAt != 0 && f.ResetsAt <= w.now
		if over {
			w.Resolve(f.Episode)
		} else {
			next = earlier(next, f.ResetsAt.Time())
		}
		return over
	})
	return next
}

// earlier returns the earlier of two times, where zero is never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
