package daemon

import (
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/live"
)

// groupAppends has a daemon commit the lines that nobody waits for together. An
// OTLP receiver is always waiting, so with one they are held only briefly.
func (e *engine) groupAppends() {
	longest := 30 * time.Second
	if e.config.OTLP.On() {
		longest = time.Second
	}
	e.ingest.GroupAppends(longest)
}

// heldBatches returns uncommitted spans for the analysts, who pass over them when
// the journal brings them again. held must be taken before the view is, and given
// to the analysts only after all of the view's journal.
func heldBatches(v *index.View, held [][]adapter.Span) (batches []live.Batch) {
	for _, spans := range held {
		if session, file := v.Rollout(spans[0].Rollout); file != nil && file.Path == spans[0].File {
			batches = append(batches, live.Batch{Session: session.Session, Rollout: file.Rollout, Spans: spans})
		}
	}
	return batches
}
