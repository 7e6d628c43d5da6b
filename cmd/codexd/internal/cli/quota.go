package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/codexd/codexd/cmd/codexd/internal/layout"
	"github.com/codexd/codexd/daemon"
)

func quotaCommand(a *app) *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:     "quota",
		GroupID: groupReview,
		Short:   "Say what is left of each usage window, and which sessions used it",
		Long: `For each usage window that has not reset, say how much is used, when it resets, when
it will be full at the recent pace, and which sessions used it. The figures are the
last that Codex recorded on this machine, so other machines' later use is unseen.`,
		Args: cobra.NoArgs,
	}
	cmd.Flags().IntVar(&limit, "limit", 5, "show at most `N` sessions for each window; 0 for all, as --json has")
	cmd.RunE = a.withClient(func(cmd *cobra.Command, client *daemon.Client, _ []string) error {
		if err := checkLimit(limit); err != nil {
			return err
		}
		quotas, err := client.Quota(cmd.Context())
		switch {
		case err != nil:
			return err
		case len(quotas) == 0:
			a.notices.Say("Codex has recorded no usage window that is still open; other machines' use is unseen. `codexd stats --limits` has the last readings")
		case a.json:
			return printJSON(a.out, quotas)
		default:
			layout.PrintQuota(a.out, quotas, limit, time.Now())
		}
		return nil
	})
	return cmd
}
