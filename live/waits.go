package live

import (
	"slices"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/live/activity"
	"github.com/codexd/codexd/live/internal/waiting"
)

// A waitObserver is an analyst that is also told when a call waits for a person,
// and again when it has been answered.
type waitObserver interface {
	observeWait(w *Watch, span adapter.Span, wait waiting.Wait)
}

// A writerChecker is an analyst that also depends on whether Codex still runs.
// Files do not record that, so it is asked only about the present.
type writerChecker interface {
	// checkWriters is called once the clock has reached the present. It reports
	// whether it should be called again soon, even if nothing is written.
	checkWriters(w *Watch, writer writerFunc) (again bool)
}

// A writerFunc returns what is known of a session's writer now.
type writerFunc func(session string) activity.Writer

// maxWaits bounds the waits that are remembered of one session.
const maxWaits = 8

// An openWait is a wait, and the span that it began at.
type openWait struct {
	waiting.Wait
	Span string `json:"span"`
}

// openWaits follows the waits of one session.
type openWaits []openWait

// update adds a wait, or notes its end.
func (ws *openWaits) update(span string, wait waiting.Wait) {
	i := slices.IndexFunc(*ws, func(o openWait) bool { return o.Span == span })
	switch {
	case i < 0 && len(*ws) < maxWaits:
		*ws = append(*ws, openWait{wait, span})
	case i >= 0 && (*ws)[i].Until == 0:
		(*ws)[i].Until = wait.Until
	}
}

// observe ends the waits that a span shows to be over.
func (ws openWaits) observe(span *adapter.Span, now adapter.Instant) {
	for i := range ws {
		switch o := &ws[i]; {
		case span.Type == adapter.TypeNested && span.ParentID() == o.Span:
			o.Pass(span)
		case o.Until != 0 && o.Until <= now:
		case span.Start > o.Since && (span.Turn != nil || adapter.IsHuman(*span)), span.Turn != nil && hasEnded(span.Turn) && span.End > o.Since:
			o.Until = now // its turn has ended, or the person has moved on
		}
	}
}

// hasEnded reports whether the file says that a turn is over.
func hasEnded(turn *adapter.Turn) bool {
	return turn.Outcome != adapter.OutcomeRunning && (turn.Outcome != adapter.OutcomeUnknown || !turn.Unmarked)
}

func (o openWait) isOver(now adapter.Instant) bool { return o.Until != 0 && o.Until <= now }
