package shell

import (
	"regexp"
	"strings"
	"sync"
)

var commandLiteral = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:cmd|command)["']?\s*:\s*("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`[^`]*`)")
})

// InScript returns the commands that a code-mode script spells out, for files
// that do not record what it ran.
func InScript(source string) []string {
	var commands []string
	for _, match := range commandLiteral().FindAllStringSubmatch(source, -1) {
		unescape := strings.NewReplacer(`\n`, "\n", `\"`, `"`, `\'`, `'`, `\\`, `\`)
		commands = append(commands, unescape.Replace(match[1][1:len(match[1])-1]))
	}
	return commands
}
