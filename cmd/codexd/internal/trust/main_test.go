//go:build unix

package trust

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"testing"

	_ "github.com/codexd/codexd/cmd/codexd/internal/cli" // so that a change to the binary voids cached results
	"github.com/codexd/codexd/cmd/internal/testbinary"
)

const module = "../../../.."

func TestMain(m *testing.M) {
	// Most tests wait for a daemon most of the time. A -parallel flag is parsed later, and wins.
	if err := flag.Set("test.parallel", "6"); err != nil {
		panic(err)
	}
	os.Exit(testbinary.Suite{M: m}.Run())
}

// slowMigration takes every chunk out and puts it back, with a pause between
// for a kill to land in.
const slowMigration = `package index

import "time"

func slowMigration(t tx) {
	chunks := map[string]string{}
	for key, value := range t.under(chunksBucket, nil) {
		chunks[string(key)] = string(value)
	}
	t.removeUnder(chunksBucket, nil)
	time.Sleep(20 * time.Millisecond)
	for _, key := range sortedKeys(chunks) {
		t.put(chunksBucket, []byte(key), []byte(chunks[key]))
	}
}`

// nextRelease builds this source as a later release would be: with a higher
// store format, a migration to it, and a converter that words sources otherwise.
var nextRelease = sync.OnceValues(func() (string, error) {
	sources, err := os.MkdirTemp("", "codexd-overlay-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(sources)
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for _, edit := range []struct{ file, pattern, with string }{
		{"index/keys.go", `(?m)^const formatVersion = \d+`, "$0 + 1"},
		{"index/store.go", `(?m)^(var migrations = .*)}$`, "$1, slowMigration}"},
		{"adapter/codex/summary.go", `(?m)^const Version = \d+`, "$0 + 1"},
		{"adapter/codex/header.go", `p\.Originator`, `"improved-" + $0`},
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
	if err := errors.Join(err, os.WriteFile(added, []byte(slowMigration), 0o600), os.WriteFile(path, text, 0o600)); err != nil {
		return "", err
	}
	return testbinary.Build("codexd-next", "-overlay", path)
})
