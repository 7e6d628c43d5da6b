//go:build unix

package trust

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/codexd/codexd/cmd/internal/testbinary"
)

// slowTable is a new derived table, with a pause for each file for a kill to land in.
const slowTable = `package index

import (
	"time"

	"github.com/codexd/codexd/adapter"
)

var slowTable = factTable[int]{name: "slow", version: 1, facts: func(_ *File, span *adapter.Span) []fact[int] {
	if span.Step != 1 {
		return nil
	}
	time.Sleep(20 * time.Millisecond)
	return []fact[int]{{value: span.Line, keys: [][]byte{[]byte(span.Type)}}}
}}`

// nextRelease builds this source as a later release would be: with a higher store
// format, a new table that is filled a file at a time, and a converter that words
// sources otherwise.
var nextRelease = sync.OnceValues(func() (string, error) {
	sources, err := os.MkdirTemp("", "codexd-overlay-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(sources)
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for _, edit := range []struct{ file, pattern, with string }{
		{"index/keys.go", `(?m)^const formatVersion = \d+`, "$0 + 1"},
		{"index/store.go", `(?m)^\tcreate,$`, "$0 func(tx) {},"},
		{"index/tables.go", `(?m)^var tables = \[\]table{`, "${0}slowTable,"},
		{"index/backfill.go", `(backfillFiles +=) \d+`, "$1 1"},
		{"adapter/codex/summary.go", `(?m)^const Version = \d+`, "$0 + 1"},
		{"adapter/codex/header.go", `(h\.Source, h\.Originator, h\.CLIVersion = .*, )(p\.Originator)`, `$1"improved-" + $2`},
	} {
		path, err := filepath.Abs(filepath.Join(module, edit.file))
		if err != nil {
			return "", err
		}
		source, err := os.ReadFile(path)
		pattern := regexp.MustCompile(edit.pattern)
		if err != nil || !pattern.Match(source) {
			return "", fmt.Errorf("%s no longer has %s (%w)", edit.file, edit.pattern, err)
		}
		overlay.Replace[path] = filepath.Join(sources, filepath.Base(path))
		if err := os.WriteFile(overlay.Replace[path], pattern.ReplaceAll(source, []byte(edit.with)), 0o600); err != nil {
			return "", err
		}
	}
	added, path := filepath.Join(sources, "slow.go"), filepath.Join(sources, "overlay.json")
	overlay.Replace[filepath.Join(module, "index", "slow.go")] = added
	text, err := json.Marshal(overlay)
	if err := errors.Join(err, os.WriteFile(added, []byte(slowTable), 0o600), os.WriteFile(path, text, 0o600)); err != nil {
		return "", err
	}
	return testbinary.Build("codexd-next", "-overlay", path)
})
