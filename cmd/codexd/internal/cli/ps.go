package cli

import (
	"context"
	"errors"
	"os"
	"reflect"
	"time"

	"github.com/spf13/cobra"

	"github.com/codexd/codexd/cmd/codexd/internal/monitor"
	"github.com/codexd/codexd/cmd/codexd/internal/term"
	"github.com/codexd/codexd/daemon"
	"github.com/codexd/codexd/live/activity"
)

func psCommand(a *app) *cobra.Command {
	var watch, short, follow bool
	cmd := &cobra.Command{
		Use:     "ps",
		GroupID: groupFind,
		Short:   "Show what each agent is doing, and which needs you",
		Long: `List the sessions that Codex has loaded or that wrote in the last hour, those
that need you first. A subagent's work and waits count as its root's.

Codex does not record approvals, so "may need approval" is a guess: a command
that you approved and that is still running looks the same. A state that ends
in "?" is one that codexd cannot confirm from here.`,
		Example: `  codexd ps --watch
  codexd ps --short
  codexd ps --follow --json`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.BoolVarP(&watch, "watch", "w", false, "keep the list up to date on the screen; Enter resumes a session")
	flags.BoolVar(&short, "short", false, "print one line for tmux or a prompt, which is empty if no agent is at work")
	flags.BoolVarP(&follow, "follow", "f", false, "then print each change")
	filters := addFilters(cmd)
	cmd.RunE = a.withClient(func(cmd *cobra.Command, client *daemon.Client, _ []string) error {
		filter, err := filters.filter()
		ctx, q := cmd.Context(), daemon.ActivityQuery{Filter: filter}
		switch {
		case err != nil:
			return err
		case watch && (short || follow || a.json):
			return errors.New("--watch draws a screen, so it goes with none of --short, --follow and --json")
		case short && a.json:
			return errors.New("--short prints text; give either it or --json")
		case watch:
			return a.watchActivity(ctx, client, q)
		case follow:
			if err := client.FollowActivity(ctx, q, a.changePrinter(short)); ctx.Err() == nil {
				return err
			}
			return nil // an interrupt is the way to end it
		}
		rows, err := client.Activity(ctx, q)
		switch {
		case err != nil:
			return err
		case short:
			a.out.Printf("%s\n", activity.Brief(rows))
			return nil
		case len(rows) == 0 && filter.Since == 0 && filter.Until == 0:
			a.notices.Say("no session is open in Codex or has written in the last hour; --since looks further back")
		case len(rows) == 0:
			a.notices.Say(withPeriod("no session is open in Codex or has written", filter))
		}
		return a.printActivity(rows)
	})
	return cmd
}

func (a *app) printActivity(rows []activity.Row) error {
	if a.json {
		return printJSON(a.out, rows)
	}
	monitor.Print(a.out, rows, time.Now())
	return nil
}

func (a *app) watchActivity(ctx context.Context, client *daemon.Client, q daemon.ActivityQuery) error {
	if !term.IsTerminal(os.Stdin) || !term.IsTerminal(os.Stdout) || os.Getenv("TERM") == "dumb" {
		return errors.New("--watch needs a terminal; --follow prints changes as lines")
	}
	plan, err := monitor.Watch(ctx, *client, q, a.out)
	if err != nil || plan == nil {
		return err
	}
	return a.open(*plan, false)
}

// changePrinter returns a function that prints how rows differ from those that
// it was last given. People are shown changes of state, and programs any change.
func (a *app) changePrinter(short bool) func([]activity.Row) error {
	var before map[string]activity.Row
	var brief string
	return func(rows []activity.Row) (err error) {
		if line := activity.Brief(rows); short && (before == nil || line != brief) {
			brief = line
			a.out.Printf("%s\n", line)
		}
		now := map[string]activity.Row{}
		for _, row := range rows {
			old := before[row.SessionID]
			switch now[row.SessionID] = row; {
			case a.json && !reflect.DeepEqual(old, row):
				err = errors.Join(err, a.out.JSON(&row))
			case !a.json && !short && (old.Label() != row.Label() || !reflect.DeepEqual(old.Since, row.Since)):
				monitor.PrintChange(a.out, row, time.Now())
			}
		}
		before = now
		return errors.Join(err, a.out.Flush())
	}
}
