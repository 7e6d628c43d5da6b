package daemon

import (
	"context"
	"os"
	"time"

	"github.com/gofrs/flock"

	"github.com/codexd/codexd/daemon/internal/pidfile"
)

// processTimeout is how long [Client.Process] waits for the daemon.
const processTimeout = 2 * time.Second

// A Process is a daemon that answers.
type Process struct {
	PID   int      `json:"pid"`
	Homes []string `json:"homes"` // those that it watches
}

var processRoute = route[struct{}, Process]{
	path: "/v1/process", needs: noStore, polled: true,
	handle: func(c *call, _ struct{}) (Process, error) {
		return Process{os.Getpid(), c.service.config.Homes}, nil
	},
}

// Process asks the daemon who it is, and returns the zero Process if none
// answers. It creates nothing, and gives no notices.
func (c *Client) Process(ctx context.Context) Process {
	ctx, cancel := context.WithTimeout(ctx, processTimeout)
	defer cancel()
	process, _ := c.askProcess(ctx)
	return process
}

func (c *Client) askProcess(ctx context.Context) (Process, error) {
	conn, err := c.dial()
	if err != nil {
		return Process{}, err
	}
	return processRoute.askDaemon(ctx, &Client{Config: c.Config}, conn, struct{}{})
}

// HasDaemon reports whether a daemon holds the data folder, be it still
// starting or already stopping.
func (c Config) HasDaemon() bool {
	lock := flock.New(c.path(daemonLockName), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// DaemonPID returns the process id of the data folder's daemon, whether or not
// it answers. It returns 0 if there is none that this process can see.
func (c Config) DaemonPID() int { return pidfile.Read(c.path(daemonPIDName)).LocalPID }

// LastProgress returns a time that keeps changing while the process that has
// the store is busy and getting somewhere.
func (c Config) LastProgress() time.Time { return pidfile.Read(c.path(storePIDName)).LastBeat }
