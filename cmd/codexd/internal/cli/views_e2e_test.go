//go:build e2e

package cli

import (
	"os"
	"path/filepath"
	"testing"
)

func TestViewsAgreeOnRecordedHomes(t *testing.T) {
	trees, _ := filepath.Glob(filepath.Join(os.Getenv("CODEXD_SHARED"), "codex-homes", "*", "sessions"))
	if len(trees) == 0 {
		t.Fatal("$CODEXD_SHARED holds no codex-homes")
	}
	for _, tree := range trees {
		home := filepath.Dir(tree)
		t.Run(filepath.Base(home), func(t *testing.T) { viewer{t, home, t.TempDir()}.checkViewsAgree() })
	}
}
