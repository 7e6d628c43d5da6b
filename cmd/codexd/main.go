// Command codexd indexes the sessions of OpenAI's Codex CLI, and searches them.
package main

import (
	"os"

	"github.com/codexd/codexd/cmd/codexd/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
