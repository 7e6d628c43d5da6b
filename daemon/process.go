package daemon

import (
	"context"
	"os"

	"github.com/gofrs/flock"
)

// A Process is a daemon that answers.
type Process struct {
	PID   int      `json:"pid"`
	Homes []string `json:"homes"` // those that it watches
}

var processRoute = route[struct{}, Process]{
	path: "/v1/process", needs: noSync, polled: true,
	handle: func(c *call, _ struct{}) (Process, error) {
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
