// Command codexd indexes the sessions of OpenAI's Codex CLI, and searches them.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/codexd/codexd/cmd/codexd/internal/cli"
)

func main() {
	// Windows starts the logon entry from Explorer, where cobra would refuse to run.
	cobra.MousetrapHelpText = ""
	os.Exit(cli.Main(os.Args[1:]))
}
