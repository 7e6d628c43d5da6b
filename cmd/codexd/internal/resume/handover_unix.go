//go:build unix

package resume

import (
	"os"
	"os/exec"
	"syscall"
)

// handOver replaces this process with cmd, which so gets its terminal and signals.
func handOver(cmd *exec.Cmd) (int, error) {
	if cmd.Dir != "" {
		if err := os.Chdir(cmd.Dir); err != nil {
			return 0, err
		}
	}
	return 0, syscall.Exec(cmd.Path, cmd.Args, cmd.Environ())
}
