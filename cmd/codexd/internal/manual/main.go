// Command manual writes codexd's man pages and shell completions into a folder,
// for packages. It is apart from codexd so that its Markdown and roff libraries
// add nothing to that program's start-up.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"github.com/codexd/codexd/cmd/codexd/internal/cli"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: manual DIR")
		os.Exit(2)
	}
	if err := write(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "manual:", err)
		os.Exit(1)
	}
}

func write(dir string) error {
	man, completions := filepath.Join(dir, "man"), filepath.Join(dir, "completions")
	if err := errors.Join(os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755)); err != nil {
		return err
	}
	root := cli.Command()
	root.InitDefaultCompletionCmd()
	root.DisableAutoGenTag = true
	protect(root)
	return errors.Join(
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "codexd", Manual: "codexd manual"}, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "codexd.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_codexd")),
		root.GenFishCompletionFile(filepath.Join(completions, "codexd.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "codexd.ps1")),
	)
}

// protect keeps help, which is plain text, from being read as Markdown.
func protect(cmd *cobra.Command) {
	if cmd.Name() != "completion" { // cobra's own is Markdown
		cmd.Long = strings.NewReplacer("*", `\*`, "_", `\_`, "<", `\<`).Replace(cmd.Long)
		for _, sub := range cmd.Commands() {
			protect(sub)
		}
	}
}
