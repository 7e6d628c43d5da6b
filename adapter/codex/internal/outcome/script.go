package outcome

import (
	"regexp"
	"strings"
	"sync"

	"github.com/codexd/codexd/adapter/codex/internal/wire"
)

// Script is what the source of a code-mode script shows without running it.
type Script struct {
	Runs int  // how many places start a command
	Poll bool // it calls nothing but write_stdin
}

// ReadScript inspects a script's source.
func ReadScript(source string) Script {
	polls := strings.Count(source, "tools.write_stdin(")
	return Script{
		Runs: strings.Count(source, "tools.exec_command(") + strings.Count(source, "tools.shell_command("),
		Poll: polls > 0 && polls == strings.Count(source, "tools."),
	}
}

var commandLiteral = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:exec|shell)_command\(\s*\{\s*"?(?:cmd|command)"?\s*:\s*("(?:[^"\\]|\\.)*"|'[^'\\]*')\s*[,}]`)
})

// Commands returns the commands that a script spells out, in order.
func Commands(source string) []string {
	var commands []string
	for _, call := range strings.Split(source, "tools.")[1:] {
		if match := commandLiteral().FindStringSubmatch(call); match != nil {
			if literal := match[1]; literal[0] == '"' {
				commands = append(commands, wire.String(wire.Raw(literal)))
			} else {
				commands = append(commands, strings.Clone(literal[1:len(literal)-1]))
			}
		}
	}
	return commands
}
