package cli

import (
	"errors"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/codexd/codexd/daemon"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/search"
)

// filterFlags are the flags that select sessions and times.
type filterFlags struct {
	index.Filter
	cmd          *cobra.Command
	since, until string
	file         string
	here         bool
}

func addFilters(cmd *cobra.Command) *filterFlags {
	f, flags := &filterFlags{cmd: cmd}, cmd.Flags()
	flags.SortFlags = false
	flags.Var((*nonEmpty)(&f.since), "since", "from `TIME` on: 2h, 7d, yesterday, monday, \"last week\", 2026-03, a date or RFC 3339")
	flags.Var((*nonEmpty)(&f.until), "until", "up to `TIME`; a day, week or month counts whole")
	flags.Var((*nonEmpty)(&f.Cwd), "cwd", "sessions started in `DIR` or below it")
	flags.BoolVar(&f.here, "here", false, "sessions started in this folder or below it")
	flags.Var((*nonEmpty)(&f.Repo), "repo", "sessions in the repository `NAME`, owner/name or URL")
	flags.Var((*nonEmpty)(&f.Branch), "branch", "sessions on the branch `NAME`")
	flags.Var((*nonEmpty)(&f.Model), "model", "sessions that used the model `NAME`")
	flags.Var((*nonEmpty)(&f.Source), "source", "sessions from `SOURCE`: cli, exec, vscode, mcp, subagent, review, guardian")
	flags.Var((*nonEmpty)(&f.file), "file", "sessions that changed this `FILE`, or something in this folder")
	flags.Var((*nonEmpty)(&f.Session), "session", "only this `SESSION`")
	return f
}

// nonEmpty is a flag's value that refuses "", so that an unset variable in a
// script does not select everything.
type nonEmpty string

func (v *nonEmpty) String() string { return string(*v) }

func (*nonEmpty) Type() string { return "string" }

func (v *nonEmpty) Set(text string) error {
	if *v = nonEmpty(text); text == "" {
		return errors.New("give it a value, or leave it out")
	}
	return nil
}

// filter returns the filter that the flags stand for.
func (f *filterFlags) filter() (filter index.Filter, err error) {
	period, err := search.ParsePeriod(f.since, f.until, time.Now())
	filter = f.Filter
	filter.Since, filter.Until = period.Since, period.Until
	if f.file != "" {
		filter.File = daemon.LocateFile(f.cmd.Context(), "", f.file)
	}
	switch {
	case err != nil:
	case f.here && f.Cwd != "":
		err = errors.New("--here and --cwd both name a folder; give one")
	case f.here || f.Cwd != "":
		if strings.HasPrefix(f.Cwd, "/") && !strings.HasPrefix(f.Cwd, "//") { // it may be another system's
			filter.Cwd = path.Clean(f.Cwd)
		} else if !index.IsAbs(f.Cwd) {
			filter.Cwd, err = filepath.Abs(f.Cwd)
		}
		filter.CwdAlias, _ = filepath.EvalSymlinks(filter.Cwd) // a folder that is gone has no other name
	}
	return filter, err
}

// withPeriod ends a message about an empty answer with the period that it covered, if any.
func withPeriod(message string, filter index.Filter) string {
	return strings.TrimSpace(message + " " + search.DescribePeriod(filter, time.Local))
}

// addScreenLimit adds a --limit whose default keeps a screen short and does not
// apply to --json. The function that it returns gives the limit, or 0 for none.
func addScreenLimit(a *app, cmd *cobra.Command, what string) func() (int, error) {
	limit := cmd.Flags().Int("limit", defaultLimit, "show at most `N` "+what+"; 0 for all, as --json does unless told")
	return func() (int, error) {
		if a.json && !cmd.Flags().Changed("limit") {
			return 0, nil
		}
		return *limit, checkLimit(*limit)
	}
}

func checkLimit(limit int) error {
	if limit < 0 {
		return errors.New("--limit cannot be negative; 0 means all")
	}
	return nil
}
