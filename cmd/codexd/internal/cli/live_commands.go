package cli

import "github.com/spf13/cobra"

// liveCommands lists the commands about running agents.
func liveCommands(a *app) []*cobra.Command {
	return []*cobra.Command{psCommand(a), waitCommand(a), quotaCommand(a), alertsCommand(a), analyzeCommand(a)}
}
