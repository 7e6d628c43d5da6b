package index

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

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

// tombstonesSuffix names a copy of the tombstones beside the store, so that what
// was forgotten stays so when the store is lost.
const tombstonesSuffix = ".forgotten"

func (t tx) saveTombstones(store string) error {
	stones := map[string]tombstone{}
	for thread, value := range t.under(forgottenBucket, nil) {
		stones[string(thread)] = decodeRow[tombstone](value)
	}
	path := store + tombstonesSuffix
	file, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(encodeRow(stones))
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

func (t tx) restoreTombstones(store string) {
	data, _ := os.ReadFile(store + tombstonesSuffix) // there is none until something is forgotten
	var stones map[string]tombstone
	try(func() { stones = decodeRow[map[string]tombstone](data) })
	for _, thread := range sortedKeys(stones) {
		t.put(forgottenBucket, idBytes(thread), encodeRow(stones[thread]))
	}
}
