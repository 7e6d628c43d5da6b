package install

import (
	"os"
	"slices"
	_ "unsafe" // for linkname
)

//go:linkname interactive github.com/kardianos/service.interactive
var interactive bool

// Under Wine a process cannot tell that it is a service, so the script tells it with a file.
func init() {
	if _, err := os.Stat(`C:\as-service`); err == nil && slices.Contains(os.Args, "daemon") {
		interactive = false
	}
}
