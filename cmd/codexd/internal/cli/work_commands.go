package cli

import "github.com/spf13/cobra"

// workCommands lists the commands about what sessions did.
func workCommands(a *app) []*cobra.Command {
	return []*cobra.Command{bundleCommand(a)}
}
