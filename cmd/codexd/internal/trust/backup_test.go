//go:build unix

package trust

import (
	"os"
	"testing"
	"time"

	"github.com/codexd/codexd/cmd/internal/rollout"
)

func TestOlderStoreDoesNotUndoForgetting(t *testing.T) {
	for name, deleted := range map[string]bool{"file kept": false, "file deleted": true} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, func(w *world, start func()) {
				secret, other := w.legacy("zqxsecret"), w.thread("zqxother")
				w.fork(secret, "walrus")
				w.answers()
				if deleted {
					w.must(os.Remove(secret.Path(w.home)))
				}
				backup := w.read(w.store())
				w.run("forget", secret.ID)

				w.write(w.store(), backup)
				start()
				w.says(w.run("sessions").stderr, "an older store was put back")
				w.wiped("zqxsecret")
				w.hit("walrus")

				w.run("forget", other.ID)
				w.wiped("zqxsecret")
				w.healthy()
			})
		})
	}
}

func TestForgettingOutlastsTwoOlderStores(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	first, second := w.thread("zqxfirst"), w.thread("zqxsecond")
	w.sync()
	backup := w.read(w.store())
	for _, id := range []string{first.ID, second.ID} {
		w.run("forget", id)
		w.write(w.store(), backup)
	}
	w.wiped("zqxfirst")
	w.wiped("zqxsecond")
}

func TestOlderStoreDoesNotMuteAlerts(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	thread := w.thread("walrus")
	w.sync()
	backup := w.read(w.store())
	d := w.daemon()
	busy := w.thread()
	for range 30 { // The analysts' mark moves far past the backup's journal.
		w.ask(busy, "heron")
		w.sync()
	}
	w.stop(d)
	w.write(w.store(), backup)
	w.daemon()
	w.sync()
	w.failOnce(thread)
	w.equalsFresh()
}

// failOnce appends one turn in which a command keeps failing, and waits for the alert.
func (w *world) failOnce(t *rollout.Thread) {
	t.Follow(time.Now)
	t.Ask("deploy it")
	for range 8 {
		t.Run(rollout.Command{Line: "deploy", Output: "refused", Exit: 2})
	}
	w.must(t.Flush(w.home))
	w.eventually("an alert", func() bool { return len(w.alerts()) > 0 })
}

func TestOlderStoreIsCopiedOverTheDaemonsOwn(t *testing.T) {
	t.Parallel()
	// The backup has had fewer commits than the open store, or more.
	for name, commits := range map[string]struct{ before, after int }{"fewer": {1, 10}, "more": {20, 1}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			secret, thread := w.thread("zqxsecret"), w.thread("walrus")
			commit := func(times int) {
				for range times {
					w.ask(thread, "heron")
					w.sync()
				}
			}
			commit(commits.before)
			backup := w.read(w.store())
			w.run("forget", secret.ID)
			w.daemon()
			w.ask(thread, "lemur")
			commit(commits.after)
			w.overwrite(w.store(), 0, backup)
			if sessions := w.sessions(); len(sessions) != 1 {
				w.Errorf("the first answer has %d sessions", len(sessions))
			}
			w.sync()
			w.hit("lemur")
			w.wiped("zqxsecret")
			w.healthy()
		})
	}
}
