//go:build unix

package trust

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/cmd/internal/rollout"
)

func TestAFolderIsKnownThroughALink(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	folder, link := filepath.Join(w.root, "disk", "tax"), filepath.Join(w.root, "private")
	w.must(os.MkdirAll(folder, 0o700))
	w.must(os.Symlink(filepath.Dir(folder), link))
	h := w.header(false)
	h.Cwd = folder
	w.ask(rollout.New(h), "zqxsecret")
	if hits := w.search("--cwd", link, "zqxsecret"); len(hits) != 1 {
		t.Errorf("got %d hits", len(hits))
	}
	w.configure(`exclude = ["~/private"]`)
	w.noHit("zqxsecret")
}

func TestANameThatIsAlsoTheEndOfAnIDIsAmbiguous(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.thread("walrus")
	w.thread("narwhal")
	rows := w.sessions()
	name := adapter.ShortID(rows[0].ID)
	w.write(filepath.Join(w.home, "session_index.jsonl"), fmt.Appendf(nil, `{"id":%q,"thread_name":%q}`+"\n", rows[1].ID, name))
	w.refuses("matches 2 sessions", "forget", name)
}

func TestASessionOfAMovedHomeIsPointedTo(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.thread("walrus")
	id, moved := w.sessions()[0].ID, filepath.Join(w.root, "moved")
	w.must(os.Mkdir(moved, 0o700))
	w.must(os.RemoveAll(w.home))
	old := w.home
	w.home = moved
	w.refuses("it was stored from "+old, "show", id)
	w.says(w.try("doctor").stdout, old+" was read before")
	w.says(w.run("--codex-home", old, "show", id).stdout, "walrus")
}

func TestADaemonSaysThatItsSettingsAreOld(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.thread("walrus")
	w.daemon()
	w.sync()
	if said := w.run("sessions").stderr; said != "" {
		t.Errorf("it said %q", said)
	}
	w.configure(`exclude = ["~/private"]`)
	w.says(w.run("sessions").stderr, "config.toml has changed", "codexd restart")
}
