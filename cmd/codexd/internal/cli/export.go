package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/codexd/codexd/daemon"
	"github.com/codexd/codexd/index"
)

func exportCommand(a *app) *cobra.Command {
	var all, full bool
	var format string
	cmd := &cobra.Command{
		Use:     "export SESSION…|--all",
		GroupID: groupReview,
		Short:   "Print sessions as spans",
	}
	flags := cmd.Flags()
	flags.BoolVar(&all, "all", false, "export every session that the filters select, subagents too")
	flags.StringVar(&format, "format", "spans", "`FORMAT`: spans")
	flags.BoolVar(&full, "full", false, "replace excerpts with the whole text, from Codex's files")
	filters := addFilters(cmd)
	cmd.RunE = a.withClient(func(cmd *cobra.Command, client *daemon.Client, args []string) error {
		if format != "spans" {
			return fmt.Errorf("--format cannot be %q; use spans", format)
		}
		references, err := chooseSessions(cmd.Context(), client, args, all, filters)
		if err != nil {
			return err
		}
		for transcript, err := range client.Transcripts(cmd.Context(), references) {
			if err != nil {
				return err
			}
			if full {
				transcript = a.expand(transcript)
			}
			if err := printJSON(a.out, transcript.Records(client.Config.Export.InheritedLimit)); err != nil {
				return err
			}
		}
		return nil
	})
	return cmd
}

// chooseSessions returns the sessions named, or else those that the filters
// select, oldest first.
func chooseSessions(ctx context.Context, client *daemon.Client, named []string, all bool, filters *filterFlags) ([]string, error) {
	filter, err := filters.filter()
	filtered := all || filter != index.Filter{}
	switch {
	case err != nil:
		return nil, err
	case len(named) > 0 && filtered:
		return nil, errors.New("name sessions, or select them with --all and filters, but not both")
	case len(named) > 0:
		return named, nil
	case !filtered:
		return nil, errors.New("name a session (an id, its start or end, a name, or last), or give --all")
	}
	rows, err := client.Sessions(ctx, index.Listing{Filter: filter, All: true})
	client.Hasty = true // it has just caught up
	ids := make([]string, 0, len(rows))
	for _, row := range slices.Backward(rows) {
		ids = append(ids, row.ID)
	}
	return ids, err
}
