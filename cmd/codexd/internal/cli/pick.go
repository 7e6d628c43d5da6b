package cli

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/codexd/codexd/cmd/codexd/internal/picker"
	"github.com/codexd/codexd/cmd/codexd/internal/term"
)

const rootHelp = `Search, review and watch your Codex CLI sessions.

With no command, in a terminal, codexd searches as you type, and Enter resumes
the session that you pick.`

// pick is codexd with no command: the picker, or with no terminal the help.
func (a *app) pick(cmd *cobra.Command, _ []string) error {
	if !term.IsTerminal(os.Stdin) || !term.IsTerminal(os.Stdout) || os.Getenv("TERM") == "dumb" {
		if a.json {
			return errors.New("--json needs a command, such as search; see `codexd --help`")
		}
		return cmd.Help()
	}
	client, err := a.client()
	if err != nil {
		return err
	}
	choice, err := picker.Run(cmd.Context(), client, a.out)
	switch {
	case err != nil:
		return err
	case choice.Open != nil:
		return a.open(*choice.Open, false)
	case choice.Print != nil && a.json:
		return a.out.JSON(choice.Print)
	case choice.Print != nil:
		a.out.Printf("%s\n", term.Text(strings.TrimRight(choice.Print.Text, "\n")))
	}
	return nil
}
