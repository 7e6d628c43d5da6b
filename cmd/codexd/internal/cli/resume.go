package cli

import (
	"github.com/spf13/cobra"

	"github.com/codexd/codexd/cmd/codexd/internal/resume"
	"github.com/codexd/codexd/daemon"
)

func resumeCommand(a *app) *cobra.Command {
	var fork, printOnly bool
	cmd := &cobra.Command{
		Use:     "resume SESSION",
		GroupID: groupFind,
		Short:   "Open a session in Codex again",
		Long: `Run "codex resume" in the session's folder and Codex home. A subagent's root is
opened in its place, and an archived session is unarchived first. If the folder
is gone, the current one is used. The exit code is Codex's.`,
		Example: `  codexd resume last
  codexd resume --fork 3f2a9c1e
  codexd resume --print "Webhook retries"`,
		Args: needs(oneSession, 1, 1),
		RunE: a.withClient(func(cmd *cobra.Command, client *daemon.Client, args []string) error {
			verb := resume.Resume
			if fork {
				verb = resume.Fork
			}
			plan, err := resume.For(cmd.Context(), client, args[0], verb)
			if err != nil {
				return err
			}
			return a.open(plan, printOnly)
		}),
	}
	cmd.Flags().BoolVar(&fork, "fork", false, "start a new session from it, with codex fork")
	cmd.Flags().BoolVar(&printOnly, "print", false, "only print the command, as --json does")
	return cmd
}

// open carries out a plan, or prints it.
func (a *app) open(plan resume.Plan, printOnly bool) error {
	for _, note := range plan.Notes {
		a.notices.Say(note)
	}
	if a.demo && !printOnly {
		a.notices.Say("Codex cannot open a sample session; for a real one, codexd runs this")
	}
	switch {
	case a.json:
		return a.out.JSON(plan)
	case printOnly, a.demo:
		a.out.Printf("%s\n", plan)
		return nil
	}
	a.notices.Done()
	code, err := plan.Run()
	if code != 0 {
		return exitCode(code)
	}
	return err
}
