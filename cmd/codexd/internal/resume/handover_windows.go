package resume

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
)

// handOver runs cmd to its end, and leaves Ctrl-C to it.
func handOver(cmd *exec.Cmd) (int, error) {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	err := cmd.Run()
	if exit, ended := errors.AsType[*exec.ExitError](err); ended {
		return exit.ExitCode(), nil
	}
	return 0, err
}
