package cli

import "github.com/spf13/cobra"

// workCommands lists the commands about what sessions did.
func workCommands(a *app) []*cobra.Command {
	return []*cobra.Command{logCommand(a), blameCommand(a), bundleCommand(a), duCommand(a)}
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
