package index

import (
	"errors"
	"io/fs"
	"os"
)

// tombstonesSuffix names a copy of the tombstones beside the store, so that what
// was forgotten stays so when the store is lost, or an older one is put back.
const tombstonesSuffix = ".forgotten"

// savedTombstones returns the copy beside a store. There is none until something
// is forgotten, and a damaged one counts as none.
func savedTombstones(store string) (stones map[string]tombstone) {
	data, err := os.ReadFile(store + tombstonesSuffix)
	if !errors.Is(err, fs.ErrNotExist) {
		must(err)
	}
	if !try(func() { stones = decodeRow[map[string]tombstone](data) }) || stones == nil {
		return map[string]tombstone{}
	}
	return stones
}

// saveTombstones adds the store's tombstones to the copy beside it.
func (t tx) saveTombstones(store string) error {
	stones := savedTombstones(store)
	for thread, value := range t.under(forgottenBucket, nil) {
		if stone := decodeRow[tombstone](value); stone.Repeats >= stones[string(thread)].Repeats {
			stones[string(thread)] = stone
		}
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

// hasOlderTombstone reports whether the store has yet to learn of a forgetting.
func (t tx) hasOlderTombstone(thread string, stone tombstone) bool {
	return t.get(forgottenBucket, idBytes(thread)) == nil || t.tombstone(thread).Repeats < stone.Repeats
}

// missedTombstones returns the saved tombstones that the store lacks.
func (t tx) missedTombstones(store string) map[string]tombstone {
	stones := savedTombstones(store)
	for thread, stone := range stones {
		if !t.hasOlderTombstone(thread, stone) {
			delete(stones, thread)
		}
	}
	return stones
}

// forgetAgain repeats the forgettings that the store has missed.
func (t tx) forgetAgain(store string) {
	stones := t.missedTombstones(store)
	if len(stones) == 0 {
		return
	}
	put := func() {
		for _, thread := range sortedKeys(stones) {
			t.put(forgottenBucket, idBytes(thread), encodeRow(stones[thread]))
		}
	}
	put() // Forks may hold copies from a session that this store never had.
	t.forget(sortedKeys(stones))
	put() // These knew whether the files remained, and this store did not.
}

// ForgottenSince returns the sessions that were forgotten after the closed store
// at path was written, as when a backup has been put back. [Open] forgets them
// again, and their bytes then stay in the file until [Compact].
func ForgottenSince(path string) (ids []string, err error) {
	if _, err := os.Stat(path + tombstonesSuffix); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	db, _, err := inspect(path)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	err = db.transact(false, func(t tx) error {
		ids = sortedKeys(t.missedTombstones(path))
		return nil
	})
	return ids, err
}
