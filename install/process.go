package install

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// launch starts the daemon by the given means, and waits until it answers.
func (s Service) launch(ctx context.Context, start func(Service) error) error {
	logged := logSize(s.DataDir)
	if err := start(s); err != nil {
		return err
	}
	var failure string
	err := waitFor(ctx, func() bool {
		if s.Probe(ctx) != 0 {
			return true
		}
		if failure = failureSince(s.DataDir, logged); failure != "" && s.Running() {
			failure = "" // it gave way to one that started at the same moment
		}
		return failure != ""
	})
	switch {
	case failure != "":
		return fmt.Errorf("the daemon could not start: %s", failure)
	case err != nil:
		return fmt.Errorf("the daemon did not answer (%w); see %s, or run `codexd daemon` to watch it start", err, LogPath(s.DataDir))
	}
	return nil
}

// detach starts the daemon as a process that outlives the terminal.
func detach(s Service) error {
	cmd := exec.Command(s.Executable, s.Arguments...)
	cmd.Dir, cmd.SysProcAttr = os.TempDir(), detached() // so that it keeps no folder of the user's busy
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start the daemon: %w", err)
	}
	lowerPriority(cmd.Process.Pid)
	go func() { _ = cmd.Wait() }() // for a caller that outlives it
	return nil
}

// settled waits for a daemon that is starting or stopping, and returns its
// process id, or 0 if there is none.
func (s Service) settled(ctx context.Context) (pid int, err error) {
	err = waitFor(ctx, func() bool {
		pid = s.Probe(ctx)
		return pid != 0 || !s.Running()
	})
	if err != nil {
		return 0, fmt.Errorf("a daemon holds %s but does not answer (%w); end its process by hand", s.DataDir, err)
	}
	return pid, nil
}

// terminate ends the daemon, if there is one.
func (s Service) terminate(ctx context.Context) error {
	pid, err := s.settled(ctx)
	if pid == 0 {
		return err
	}
	process, err := os.FindProcess(pid)
	if err == nil {
		err = interrupt(process)
	}
	if err == nil {
		err = waitFor(ctx, func() bool { return !s.Running() })
	}
	if err != nil {
		return fmt.Errorf("stop the daemon, process %d: %w", pid, err)
	}
	return nil
}

func waitFor(ctx context.Context, done func() bool) error {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("waited %v", patience))
	defer cancel()
	for !done() {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(20 * time.Millisecond):
		}
	}
	return nil
}
