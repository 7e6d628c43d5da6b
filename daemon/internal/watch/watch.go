// Package watch tells an ingester when to look. Events are only hints: they
// can be lost, and on some systems never come. So active files are also
// polled, and every file is swept now and then.
package watch

import (
	"context"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"github.com/codexd/codexd/daemon/internal/ingest"
	"github.com/codexd/codexd/index"
)

const (
	pollInterval = 500 * time.Millisecond
	// A sweep costs about 5 µs a file, so this pace keeps it to a fraction of a
	// percent of a core, however many there are.
	sweepBase    = 10 * time.Second
	sweepPerFile = 3 * time.Millisecond
	// A sweep that was asked for waits this long after the one before.
	spacingPerFile = 100 * time.Microsecond
	// tidyFrom is how many files make a sweep's garbage worth returning at once.
	tidyFrom = 5000
)

// A Watcher follows some homes.
type Watcher struct {
	in    *ingest.Ingester
	homes []string
	log   *slog.Logger
	swept func(*ingest.Survey, error)

	events *events
	polled *polled
	soon   chan struct{} // a sweep is wanted
	now    chan struct{} // a new folder must be watched before Codex fills it
	files  int
}

// New sweeps the homes once and returns a watcher, ready to run. swept is told
// of each sweep.
func New(in *ingest.Ingester, homes []string, log *slog.Logger, swept func(*ingest.Survey, error)) *Watcher {
	w := &Watcher{
		in: in, homes: homes, log: log, swept: swept,
		polled: &polled{}, soon: make(chan struct{}, 1), now: make(chan struct{}, 1),
	}
	w.events = newEvents(w)
	w.sweep()
	return w
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// SweepSoon asks for a sweep.
func (w *Watcher) SweepSoon() { signal(w.soon) }

// Problems says why changes may be noticed late.
func (w *Watcher) Problems() []index.Problem { return w.events.problems() }

// Run watches until ctx ends.
func (w *Watcher) Run(ctx context.Context) {
	var group sync.WaitGroup
	defer group.Wait()
	group.Go(func() { w.events.run(ctx) })
	group.Go(func() {
		for ticker := time.Tick(pollInterval); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticker:
				w.poll()
			}
		}
	})
	for ctx.Err() == nil {
		files := time.Duration(w.files)
		spaced := time.After(files * spacingPerFile)
		select {
		case <-ctx.Done():
			return
		case <-w.now:
		case <-time.After(sweepBase + files*sweepPerFile):
		case <-w.soon:
			select {
			case <-ctx.Done():
				return
			case <-w.now:
			case <-spaced:
			}
		}
		w.sweep()
	}
}

func (w *Watcher) sweep() {
	var surveys []*ingest.Survey
	w.files = 0
	for _, home := range w.homes {
		sweep, err := w.in.Sweep(home)
		if sweep == nil {
			w.swept(nil, err)
			continue
		}
		w.swept(sweep.Survey, err)
		surveys, w.files = append(surveys, sweep.Survey), w.files+sweep.Files
	}
	w.polled.reset(surveys)
	if w.events.cover(surveys) {
		signal(w.now) // for what came between the listing and the watch
	}
	if w.files >= tidyFrom {
		debug.FreeOSMemory()
	}
}
