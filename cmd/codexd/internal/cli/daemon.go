package cli

import (
	"context"
	"log/slog"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/codexd/codexd/daemon"
	"github.com/codexd/codexd/install"
)

func daemonCommand(a *app) *cobra.Command {
	var logFile bool
	cmd := &cobra.Command{
		Use:     "daemon",
		GroupID: groupService,
		Short:   "Run the daemon in the foreground",
		Long:    "Run the daemon in the foreground, until it is interrupted. It follows the Codex homes, raises alerts, and answers the other commands.",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			config, err := a.config()
			log := slog.New(slog.NewTextHandler(os.Stderr, nil))
			if err == nil {
				err = config.MakeDataDir()
			}
			// A bad setting is logged too, but only where there is a log already:
			// the data folder itself may be what is wrong.
			if _, noLog := os.Stat(install.LogPath(config.DataDir)); logFile && (err == nil || noLog == nil) {
				file := install.OpenLog(config.DataDir)
				defer file.Close()
				log = slog.New(slog.NewTextHandler(file, nil))
				defer func() { install.LogFailure(log, err) }()
			}
			if err != nil {
				return err
			}
			// With spare threads the system's scheduler, which favours those that
			// were asleep, serves an append or a request in the midst of a backfill.
			runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 2)
			return install.Host(cmd.Context(), func(ctx context.Context) error { return daemon.Run(ctx, config, log) })
		},
	}
	cmd.Flags().BoolVar(&logFile, "log-file", false, "log to daemon.log in the data folder, as the service does")
	return cmd
}
