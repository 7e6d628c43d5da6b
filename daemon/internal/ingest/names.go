package ingest

import (
	"os"
	"path/filepath"

	"github.com/codexd/codexd/adapter/codex"
)

// ReadNames stores the names of a home's threads, if they have changed. A home
// need not have any, and they are not worth an error unless the store fails.
func (in *Ingester) ReadNames(home string) error {
	in.naming.Lock()
	defer in.naming.Unlock()
	path := filepath.Join(home, codex.NamesFile)
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	fingerprint := Fingerprint(path, info, in.salt)
	if known, err := in.store.NamesFingerprint(home); err != nil || known == fingerprint {
		return err
	}
	names, err := codex.ReadNames(path)
	if err != nil {
		in.log.Warn("cannot read session names", "path", path, "err", err)
	}
	return in.store.SetNames(home, names, fingerprint)
}
