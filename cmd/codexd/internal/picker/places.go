package picker

import (
	"cmp"
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/codexd/codexd/cmd/codexd/internal/term"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/search"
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

// withPlaceOf returns places with the one that a filter names, and its position.
func withPlaceOf(filter index.Filter, places []place) ([]place, int) {
	given := index.Filter{Cwd: filter.Cwd, CwdAlias: filter.CwdAlias, Repo: filter.Repo}
	at := slices.IndexFunc(places, func(p place) bool {
		return p.filter.Repo == given.Repo && p.filter.Cwd == cmp.Or(given.CwdAlias, given.Cwd)
	})
	if at >= 0 {
		places[at].filter = given
		return places, at
	}
	name := strings.TrimSpace(term.Path(given.Cwd) + " " + term.Line(given.Repo))
	return append(places, place{name, given}), len(places)
}

// otherFilters words the filters that no key changes.
func otherFilters(f index.Filter) []string {
	words := []string{search.DescribePeriod(f, time.Local), f.Branch, f.Model, f.Source, f.Session}
	if f.File != nil {
		words = append(words, "--file")
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}
