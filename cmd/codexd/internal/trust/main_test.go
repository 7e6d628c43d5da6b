//go:build unix

package trust

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"

	_ "github.com/codexd/codexd/cmd/codexd/internal/cli" // so that a change to the binary voids cached results
)

const module = "../../../.."

var binaries, thisRelease string

func TestMain(m *testing.M) {
	var err error
	if binaries, err = os.MkdirTemp("", "codexd-trust-"); err == nil {
		defer os.RemoveAll(binaries)
		err = os.Chmod(binaries, 0o755) // some tests run it as another user
	}
	if err == nil {
		thisRelease, err = build("codexd")
	}
	if err != nil {
		panic(err)
	}
	// Most tests wait for a daemon most of the time. A -parallel flag is parsed later, and wins.
	if err := flag.Set("test.parallel", "6"); err != nil {
		panic(err)
	}
	m.Run()
}

func build(name string, flags ...string) (string, error) {
	path := filepath.Join(binaries, name)
	cmd := exec.Command("go", append(append([]string{"build", "-buildvcs=false", "-ldflags=-s -w", "-o", path}, flags...), "./cmd/codexd")...)
	cmd.Dir = module
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return path, nil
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
		overlay.Replace[path] = filepath.Join(binaries, filepath.Base(path))
		if err := os.WriteFile(overlay.Replace[path], pattern.ReplaceAll(source, []byte(edit.with)), 0o600); err != nil {
			return "", err
		}
	}
	added, path := filepath.Join(binaries, "slow.go"), filepath.Join(binaries, "overlay.json")
	overlay.Replace[filepath.Join("index", "slow.go")] = added
	text, err := json.Marshal(overlay)
	if err := errors.Join(err, os.WriteFile(added, []byte(slowMigration), 0o600), os.WriteFile(path, text, 0o600)); err != nil {
		return "", err
	}
	return build("codexd-next", "-overlay", path)
})
