package daemon

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockPause   = 5 * time.Millisecond // between tries for a lock
	noticeAfter = 2 * time.Second      // of waiting for the store
)

// askHere opens the store for one request, and has let go of it when it returns.
func (r route[In, Out]) askHere(ctx context.Context, c *Client, in In) (out Out, notices []string, err error) {
	if err := c.prepare(r.needs); err != nil {
		return out, nil, err
	}
	lock, err := c.lockStore(ctx)
	if err != nil {
		return out, nil, err
	}
	defer lock.Close()
	s := newService(c.Config, slog.New(slog.DiscardHandler))
	defer s.pidFile.Remove()
	defer s.pidFile.Beat()()
	call := s.newCall(ctx, c.scope())
	if call.hasty = c.Hasty; c.Progress != nil {
		call.progress = c.Progress
	}
	s.firstUse = !exists(c.Config.path(storeName))
	if err := s.open(); err != nil {
		return out, nil, err
	}
	if out, err = r.serve(call, in); r.isAttended(c) && ctx.Err() == nil {
		s.announcements.dismiss(call.notices)
	}
	if closeErr := s.close(ctx); closeErr != nil && err == nil {
		call.notify("closing the store: %v", closeErr)
	}
	return out, call.notices, err
}

// prepare makes the data folder, unless there is nothing to put in it.
func (c *Client) prepare(needs freshness) error {
	if needs != noSync && !exists(c.Config.path(storeName)) && !exists(c.Config.path(daemonLockName)) && !slices.ContainsFunc(c.Config.Homes, exists) {
		return errNoHome(c.Config.Homes)
	}
	return c.Config.MakeDataDir()
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// lockStore waits for this process's turn at the store. It returns
// errDaemonAnswers if a daemon has taken the store and can be asked instead.
func (c *Client) lockStore(ctx context.Context) (*flock.Flock, error) {
	lock := flock.New(c.Config.path(storeLockName))
	for began, quiet, told := time.Now(), c.Config.measureSilence(), false; ; {
		if ours, err := lock.TryLock(); err != nil {
			return nil, fmt.Errorf("lock the store: %w", err)
		} else if ours {
			return lock, nil
		}
		if !sleep(ctx, lockPause) {
			return nil, ctx.Err()
		}
		if conn, err := c.dial(); err == nil {
			conn.Close()
			return nil, errDaemonAnswers
		} else if err := c.explainWait(quiet, err); err != nil {
			return nil, err
		}
		if !told && time.Since(began) > noticeAfter {
			told = true
			c.notify("waiting for another codexd, which is using the store")
		}
	}
}
