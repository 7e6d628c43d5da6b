package daemon

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/codexd/codexd/daemon/internal/otlp"
	"github.com/codexd/codexd/live"
)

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
	oldLog, _ := path.Match("daemon-????-??-??T??-??-??.???.log", name) // the pattern is well formed
	return oldLog || slices.Contains([]string{configName, searchName, socketName, noticesName, daemonLockName, unfinishedName, "daemon.log"}, name) ||
		strings.HasPrefix(name, storeName) || strings.HasPrefix(name, live.FileName) || // with any that were set aside
		strings.HasPrefix(name, otlp.CursorFile)
}
