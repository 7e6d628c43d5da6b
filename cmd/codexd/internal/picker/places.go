package picker

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/codexd/codexd/index"
)

// A place is where to search.
type place struct {
	name   string
	filter index.Filter
}

// placesAround returns the places that one key cycles through, from a folder.
// A repository is known by its remote, so that its clones and worktrees count,
// and failing that by its top folder.
func placesAround(ctx context.Context, dir string) []place {
	places := []place{{name: "everywhere"}}
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir) // as Codex records it
	}
	if err != nil {
		return places
	}
	places = append(places, place{"this folder", index.Filter{Cwd: dir}})
	git := func(args ...string) string {
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Dir = dir
		out, _ := cmd.Output() // empty with no git, repository or remote
		return strings.TrimSpace(string(out))
	}
	if remote := git("remote", "get-url", "origin"); remote != "" {
		return append(places, place{"this repo", index.Filter{Repo: remote}})
	}
	if top := git("rev-parse", "--show-toplevel"); top != "" {
		return append(places, place{"this repo", index.Filter{Cwd: top}})
	}
	return places
}
