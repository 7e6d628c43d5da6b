package index

import (
	"errors"
	"fmt"
	"io/fs"

	bolt "go.etcd.io/bbolt"
)

// Compact rewrites the closed store at path, so that it holds no trace of what
// was removed. A crash leaves the old file or the new.
func Compact(path string) error {
	err := draft(path, func(db *boltFile) error {
		old, _, err := inspect(path)
		if err != nil {
			return err
		}
		defer old.Close()
		if err := old.transact(false, func(t tx) error { return t.saveTombstones(path) }); err != nil {
			return err
		}
		return bolt.Compact(db.DB, old.DB, 8<<20)
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("compact %s: %w", path, err)
	}
	return nil
}
