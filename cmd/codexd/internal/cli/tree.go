package cli

import (
	"github.com/spf13/cobra"

	"github.com/codexd/codexd/cmd/codexd/internal/layout"
	"github.com/codexd/codexd/daemon"
)

func treeCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "tree SESSION",
		GroupID: groupReview,
		Short:   "Show a session's family of forks and subagents",
		Args:    needs(oneSession, 1, 1),
		RunE: a.withClient(func(cmd *cobra.Command, client *daemon.Client, args []string) error {
			tree, err := client.Tree(cmd.Context(), args[0])
			switch {
			case err != nil:
				return err
			case a.json:
				return printJSON(a.out, tree.Nodes)
			}
			layout.PrintTree(a.out, tree)
			return nil
		}),
	}
}
