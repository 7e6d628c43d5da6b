package cli

import (
	"errors"
	"fmt"
	"math"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
)

// filterFlags are the flags that select sessions and times.
type filterFlags struct {
	index.Filter
	since, until string
	here         bool
}

func addFilters(cmd *cobra.Command) *filterFlags {
	f, flags := new(filterFlags), cmd.Flags()
	flags.SortFlags = false
	flags.Var((*nonEmpty)(&f.since), "since", "from `TIME` on: 2h, 7d, today, yesterday, 2026-03-01 or RFC 3339")
	flags.Var((*nonEmpty)(&f.until), "until", "up to `TIME`; a day counts whole")
	flags.Var((*nonEmpty)(&f.Cwd), "cwd", "sessions started in `DIR` or below it")
	flags.BoolVar(&f.here, "here", false, "sessions started in this folder or below it")
	flags.Var((*nonEmpty)(&f.Repo), "repo", "sessions in the repository `NAME`, owner/name or URL")
	flags.Var((*nonEmpty)(&f.Branch), "branch", "sessions on the branch `NAME`")
	flags.Var((*nonEmpty)(&f.Model), "model", "sessions that used the model `NAME`")
	flags.Var((*nonEmpty)(&f.Source), "source", "sessions from `SOURCE`: cli, exec, vscode, mcp, subagent, review, guardian")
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
	filter, now := f.Filter, time.Now()
	if filter.Since, err = parseTime("since", f.since, now, 0); err != nil {
		return filter, err
	}
	if filter.Until, err = parseTime("until", f.until, now, 1); err != nil {
		return filter, err
	}
	switch {
	case filter.Until != 0 && filter.Since >= filter.Until:
		err = fmt.Errorf("--since %s is not before --until %s; swap them", f.since, f.until)
	case f.here && f.Cwd != "":
		err = errors.New("--here and --cwd both name a folder; give one")
	case f.here || f.Cwd != "":
		if strings.HasPrefix(f.Cwd, "/") { // it may be another system's
			filter.Cwd = path.Clean(f.Cwd)
		} else if !strings.Contains(f.Cwd, `:\`) {
			filter.Cwd, err = filepath.Abs(f.Cwd)
		}
		filter.CwdAlias, _ = filepath.EvalSymlinks(filter.Cwd) // a folder that is gone has no other name
	}
	return filter, err
}

var timeUnits = map[byte]time.Duration{'d': 24 * time.Hour, 'w': 7 * 24 * time.Hour}

// parseTime reads the value of a time flag. A day stands for its start, plus
// some days.
func parseTime(flag, text string, now time.Time, days int) (adapter.Instant, error) {
	if text == "" {
		return 0, nil
	}
	at := func(t time.Time) (adapter.Instant, error) { return max(1, adapter.InstantOf(t)), nil }
	date := text
	if back, named := map[string]int{"today": 0, "yesterday": -1}[strings.ToLower(text)]; named {
		date = now.AddDate(0, 0, back).Format(time.DateOnly)
	}
	if day, err := time.ParseInLocation(time.DateOnly, date, now.Location()); err == nil {
		return at(day.AddDate(0, 0, days))
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateTime, "2006-01-02 15:04"} {
		if t, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return at(t)
		}
	}
	if span, err := time.ParseDuration(text); err == nil && span >= 0 {
		return at(now.Add(-span))
	}
	if unit := timeUnits[text[len(text)-1]]; unit != 0 {
		if n, err := strconv.ParseFloat(text[:len(text)-1], 64); err == nil && n >= 0 {
			return at(now.Add(-time.Duration(min(n*float64(unit), math.MaxInt64/2))))
		}
	}
	return 0, fmt.Errorf("--%s cannot be %q; use a span such as 2h or 7d, today, yesterday, a date such as 2026-03-01, or RFC 3339", flag, text)
}

func checkLimit(limit int) error {
	if limit < 0 {
		return errors.New("--limit cannot be negative; 0 means all")
	}
	return nil
}
