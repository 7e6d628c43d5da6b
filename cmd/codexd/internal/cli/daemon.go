package cli

import (
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/codexd/codexd/daemon"
)

func daemonCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "daemon",
		GroupID: groupService,
		Short:   "Run the daemon in the foreground",
		Long:    "Run the daemon in the foreground, until it is interrupted. It follows the Codex homes, and answers the other commands.",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := a.config()
			if err != nil {
				return err
			}
			return daemon.Run(cmd.Context(), config, slog.New(slog.NewTextHandler(os.Stderr, nil)))
		},
	}
}
