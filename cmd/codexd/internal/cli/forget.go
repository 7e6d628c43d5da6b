package cli

import (
	"github.com/spf13/cobra"

	"github.com/codexd/codexd/cmd/codexd/internal/term"
	"github.com/codexd/codexd/daemon"
)

func forgetCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "forget SESSION…",
		GroupID: groupCare,
		Short:   "Remove sessions from codexd for good",
		Long: `Remove sessions from codexd for good: from answers and from the bytes on disk,
with the copies of their turns that forks inherited, and their alerts. Codex's
own files are left alone, and are not read again.`,
		Args: needs("one or more sessions: an id, its start or end, a name, or last", 1, 0),
		RunE: a.withClient(func(cmd *cobra.Command, client *daemon.Client, args []string) error {
			forgotten, err := client.Forget(cmd.Context(), args)
			if err != nil {
				return err
			}
			for _, path := range forgotten.SetAside {
				a.notices.Say("the old store " + path + " may still hold their text; delete it to be rid of that")
			}
			if a.json {
				return a.out.JSON(forgotten)
			}
			for _, id := range forgotten.Sessions {
				a.out.Printf("Forgot %s.\n", term.Line(id))
			}
			return nil
		}),
	}
}
