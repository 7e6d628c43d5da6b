package bundle

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/codexd/codexd/adapter"
)

// gitLog writes the commits made on any branch during the session's own work.
// Git keeps whole seconds, so both ends are rounded down.
func gitLog(ctx context.Context, w io.Writer, s adapter.Session) error {
	switch _, err := os.Stat(string(s.Cwd)); {
	case s.StartedAt == nil || s.EndedAt == nil:
		return unavailable("the session has no work of its own with a recorded time")
	case s.Cwd == "":
		return unavailable("the session's folder was not recorded")
	case err != nil:
		return unavailable(fmt.Sprintf("the session's folder, %s, is not on this machine", s.Cwd))
	}
	// The --no flags keep the repository's settings from running other programs.
	git := exec.CommandContext(ctx, "git", "-C", string(s.Cwd), "log", "--exclude=refs/stash", "--all",
		fmt.Sprint("--max-age=", s.StartedAt.Unix()), fmt.Sprint("--min-age=", s.EndedAt.Unix()),
		"--format=fuller", "--date=iso-strict", "--stat", "--no-color", "--no-show-signature", "--no-ext-diff", "--no-textconv")
	// Run from a hook, git would otherwise log the hook's repository.
	git.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT_DIR=") })
	var complaint strings.Builder
	git.Stdout, git.Stderr = w, &complaint
	if err := git.Run(); err != nil {
		line, _, _ := strings.Cut(complaint.String(), "\n")
		return unavailable(fmt.Sprintf("git log failed in %s: %s", s.Cwd, cmp.Or(line, err.Error())))
	}
	return nil
}
