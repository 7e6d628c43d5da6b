//go:build unix

package trust

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/codexd/codexd/cmd/internal/rollout"
)

func TestForgetLeavesNoTrace(t *testing.T) {
	for name, legacy := range map[string]bool{"paginated": false, "legacy": true} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, func(w *world, start func()) {
				secret := w.ask(rollout.New(w.header(legacy)), "zqxsecret")
				if !legacy {
					child := secret.Delegate("scout", "look around", func(*rollout.Thread) string { return "nothing here" })
					w.ask(child)
				}
				secret.Compact("so far: zqxsecret")
				secret.Ask("and never mention zqxsecret") // unanswered, so converters still have it in mind
				w.ask(secret)
				names := w.open(filepath.Join(w.home, "session_index.jsonl"))
				w.add(names, []byte(secret.IndexLine("zqxsecret plan")))
				fork := w.fork(secret, "walrus")
				fork.Compact("nothing to hide")
				grandchild := w.fork(w.ask(fork), "heron")
				w.fork(secret)
				start()
				w.sync()
				if len(w.search("--in", "all", "zqxsecret")) == 0 || len(w.traces("built zqxsecret")) == 0 {
					w.Fatal("the text should be there to begin with")
				}

				w.says(w.run("forget", secret.ID).stdout, secret.ID)
				w.wiped("zqxsecret")
				w.refuses("no such session", "show", secret.ID)

				idle := w.fork(secret)
				w.sync()
				w.wiped("zqxsecret")

				w.fork(secret, "lemur")
				w.fork(grandchild, "otter")
				w.ask(idle, "stork")
				w.ask(secret, "zqxsecret again")
				w.add(names, []byte(secret.IndexLine("zqxsecret renamed")))
				w.compress(w.archive(secret.Path(w.home)))
				for _, command := range []string{"sync", "rebuild"} {
					w.run(command)
					w.wiped("zqxsecret")
					for _, word := range []string{"walrus", "heron", "lemur", "otter", "stork"} {
						w.hit(word)
					}
				}
				w.healthy()
			})
		})
	}
}

func TestForgetRemovesAlertsAndQueuedDeliveries(t *testing.T) {
	t.Parallel()
	for _, running := range []bool{true, false} {
		w := newWorld(t)
		w.configure("[alerts.command]\nrun = ['/bin/sh', '-c', 'exit 1']") // so that deliveries stay queued
		thread := w.thread("walrus")
		d := w.daemon()
		w.sync()
		w.fail(thread, "zqxsecret")
		if !running {
			w.stop(d)
		}
		if !slices.Contains(w.traces("zqxsecret"), filepath.Join(w.data, "alerts.db")) {
			t.Fatal("an alert should quote the command")
		}
		w.run("forget", thread.ID)
		if w.wiped("zqxsecret"); len(w.alerts()) > 0 {
			t.Fatalf("alerts remain: %v", w.alerts())
		}
	}
}

func TestForgetSparesTheSameWordsTypedElsewhere(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	forgotten, kept := w.legacy("walrus"), w.legacy("walrus")
	fork := w.fork(kept, "heron")
	w.refuses("no such session", "forget", "nonesuch")
	w.run("forget", forgotten.ID)
	if hit := w.hit("walrus"); hit.SessionID != kept.ID || len(hit.InheritedBy) != 1 || hit.InheritedBy[0] != fork.ID {
		t.Fatalf("got %+v", hit)
	}
}

func TestForgetOutlivesTheStore(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	first, second := w.legacy("zqxsecret"), w.thread("zqxlater")
	w.fork(first, "walrus")
	w.run("forget", first.ID)
	w.write(w.store(), []byte("nothing is left of it"))
	w.hit("walrus")
	w.wiped("zqxsecret")
	w.says(w.run("forget", second.ID).stderr, "store.db.damaged-", "may still hold")
}

func TestOnDeleteForget(t *testing.T) {
	bothWays(t, func(w *world, start func()) {
		w.configure(`on_delete = "forget"`)
		deleted, archived, reverted := w.thread("zqxsecret"), w.thread("walrus"), w.thread("heron")
		names := w.open(filepath.Join(w.home, "session_index.jsonl"))
		w.add(names, []byte(deleted.IndexLine("zqxsecret plan")))
		second := w.revert(reverted, reverted.Size(), "lemur")
		start()
		w.sync()
		w.archive(archived.Path(w.home))
		w.must(os.Remove(second))
		away := w.move(deleted.Path(w.home), filepath.Join(w.root, "away"))
		w.eventually("the deleted session to go", func() bool { return len(w.search("zqxsecret")) == 0 })
		w.add(names, []byte(archived.IndexLine("another name")))
		w.sync()
		w.wiped("zqxsecret")
		w.hit("walrus")
		w.hit("heron")
		w.move(away, deleted.Path(w.home))
		w.sync()
		w.hit("zqxsecret") // restoring the file undoes it
	})
}

func TestExcludedFoldersAreNotStored(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	in := func(cwd, word string) *rollout.Thread {
		h := w.header(false)
		h.Cwd = cwd
		return w.ask(rollout.New(h), word)
	}
	secret := in(filepath.Join(w.root, "private", "tax"), "zqxsecret")
	in(filepath.Join(w.root, "private-not"), "walrus")
	w.configure(`exclude = ["~/private"]`)
	d := w.daemon()
	w.ask(secret, "zqxsecret again")
	if s := w.sync(); s.Sessions != 1 || s.PendingBytes != 0 {
		t.Fatalf("got %+v", s)
	}
	w.wiped("zqxsecret")
	w.stop(d)

	w.configure("")
	w.equalsFresh()
	w.configure(`exclude = ["~/private"]`)
	w.noHit("--in", "all", "zqxsecret")
	w.hit("walrus")
}
