package ingest

import (
	"context"
	"time"
)

// Settle commits the appends that are held, and waits as long as ctx allows for
// those that have been hinted at. A failure shows in [Ingester.Failure].
func (in *Ingester) Settle(ctx context.Context) {
	defer in.awaitHeld()()
	_ = in.await(ctx, in.queue.inLane(quick), func() {})
}

// heldPatience is how long a request waits for held appends to be committed. They
// are on disk and have been read, so it is long: an answer must have them.
const heldPatience = 5 * time.Second

// awaitHeld commits the appends that are held. None is held until resume is called.
func (in *Ingester) awaitHeld() (resume func()) {
	jobs, resume := in.commitHeld()
	if len(jobs) > 0 {
		ctx, cancel := context.WithTimeout(in.ctx, heldPatience)
		defer cancel()
		_ = in.await(ctx, jobs, func() {}) // A failure shows in [Ingester.Failure].
	}
	return resume
}
