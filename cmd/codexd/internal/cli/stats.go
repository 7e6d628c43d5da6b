package cli

import (
	"cmp"
	"time"

	"github.com/spf13/cobra"

	"github.com/codexd/codexd/cmd/codexd/internal/layout"
	"github.com/codexd/codexd/daemon"
	"github.com/codexd/codexd/index/report"
)

func statsCommand(a *app) *cobra.Command {
	var by string
	var limit int
	var limits bool
	cmd := &cobra.Command{
		Use:     "stats",
		GroupID: groupReview,
		Short:   "Add up tokens, calls and estimated cost",
		Long:    "Add up tokens, calls and estimated cost. Only own work counts, so forks never inflate a sum.",
		Example: `  codexd stats --since 7d
  codexd stats --by model
  codexd stats --by session --limit 10
  codexd stats --by failure --since 30d`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.StringVar(&by, "by", string(report.ByDay), "`GROUP`: day, week, month, model, repo, session, tool or failure")
	flags.IntVar(&limit, "limit", 0, "show the latest `N` periods or the largest N groups; 0 for all")
	flags.BoolVar(&limits, "limits", false, "show only the account's rate-limit windows")
	filters := addFilters(cmd)
	cmd.RunE = a.withClient(func(cmd *cobra.Command, client *daemon.Client, _ []string) error {
		filter, err := filters.filter()
		if err := cmp.Or(err, checkLimit(limit)); err != nil {
			return err
		}
		if limits && by == string(report.ByFailure) {
			by = string(report.ByDay) // Failures come with no limits.
		}
		stats, err := client.Stats(cmd.Context(), report.Grouping(by), filter)
		if stats = stats.Top(limit); limits {
			stats.Groups = nil
		}
		switch {
		case err != nil:
			return err
		case limits && len(stats.Limits) == 0:
			a.notices.Say(withPeriod("Codex has recorded no rate limits in these sessions", filter))
		case len(stats.Groups) == 0 && stats.By == report.ByFailure:
			a.notices.Say(withPeriod("no cause of failure recurs across sessions", filter))
		case !limits && len(stats.Groups) == 0:
			a.notices.Say(withPeriod("no usage", filter))
		case a.json && limits:
			return printJSON(a.out, stats.Limits)
		case a.json:
			return printJSON(a.out, stats.Groups)
		default:
			layout.PrintStats(a.out, stats, time.Now())
		}
		return nil
	})
	return cmd
}
