//go:build unix

package trust

import (
	"path/filepath"
	"testing"
)

func TestAnAnswerSaysThatKeptSessionsStayedBehind(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.withKeptSession()
	w.home = w.move(w.home, filepath.Join(w.root, "elsewhere"))
	w.says(w.run("sessions").stderr, "codexd adopt")
}
