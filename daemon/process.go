package daemon

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/codexd/codexd/daemon/otlp"
	"github.com/codexd/codexd/live"
)

// A Process is a daemon that answers.
type Process struct {
	PID   int      `json:"pid"`
	Homes []string `json:"homes"` // those that it watches
}

var processRoute = route[struct{}, Process]{
	path: "/v1/process", needs: asItIs,
	handle: func(c *call, _ struct{}) (Process, error) {
		c.unheard = true
		return Process{os.Getpid(), c.config.Homes}, nil
	},
}

// Process asks the daemon who it is, and returns the zero Process if none
// answers. It creates nothing, and gives no notices.
func (c *Client) Process(ctx context.Context) Process {
	conn, err := c.dial()
	if err != nil {
		return Process{}
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	process, _ := processRoute.askDaemon(ctx, &Client{Config: c.Config}, conn, struct{}{})
	return process
}

// HasDaemon reports whether a daemon holds the data folder, be it still
// starting or already stopping.
func (c Config) HasDaemon() bool {
	lock := flock.New(c.path(daemonLockName), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Purge deletes what codexd keeps in the data folder, and the folder if that
// was all. No daemon may be running.
func (c Config) Purge(ctx context.Context) error {
	if _, err := os.Stat(c.path(storeLockName)); errors.Is(err, fs.ErrNotExist) {
		return nil // codexd has never worked here
	}
	entries, err := os.ReadDir(c.DataDir)
	if err != nil {
		return err
	}
	turn := flock.New(c.path(storeLockName))
	if _, err := turn.TryLockContext(ctx, turnPause); err != nil {
		return fmt.Errorf("lock the store: %w", err)
	}
	for _, entry := range entries {
		if isOurs(entry.Name()) {
			err = errors.Join(err, os.RemoveAll(c.path(entry.Name())))
		}
	}
	err = errors.Join(err, turn.Close(), os.Remove(turn.Path()))
	_ = os.Remove(c.DataDir) // it stays if it holds anything of the user's
	return err
}

// isOurs reports whether codexd made an entry of the data folder, which a user
// may share with other things.
func isOurs(name string) bool {
	return slices.Contains([]string{configName, searchName, socketName, daemonLockName, unfinishedName}, name) ||
		strings.HasPrefix(name, storeName) || strings.HasPrefix(name, live.FileName) || // with any that were set aside
		strings.HasPrefix(name, otlp.CursorFile) ||
		strings.HasPrefix(name, "daemon") && strings.HasSuffix(name, ".log")
}
