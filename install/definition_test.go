package install

import (
	"encoding/xml"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var (
	onUnix = Service{
		Executable: "/home/a b/100% $bin/codexd",
		Arguments:  []string{"daemon", "--data-dir", `/home/a b/%h "R&D" <$HOME> \t é`, "--codex-home", "/home/a b/.codex", "--log-file"},
	}
	onWindows = Service{
		Executable:     `C:\Program Files\codexd\codexd.exe`,
		Arguments:      []string{"daemon", "--data-dir", `C:\Users\a b\100%`, "--codex-home", `D:\`, "--log-file"},
		StartArguments: []string{"start", "--data-dir", `C:\Users\a b\100%`, "--codex-home", `D:\`},
	}
)

func TestDefinitions(t *testing.T) {
	for file, got := range map[string]string{
		"codexd.service":      systemdUnit(onUnix),
		"codexd.plist":        launchdAgent(onUnix),
		"windows-logon.txt":   logonEntry(onWindows),
		"windows-service.txt": windowsService(onWindows),
	} {
		path := filepath.Join("testdata", file)
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path)
		if diff := cmp.Diff(string(want), got); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", file, err, diff)
		}
	}
}

func TestLaunchdAgentParsesBackToItsCommand(t *testing.T) {
	var plist struct {
		Words []string `xml:"dict>array>string"`
	}
	if err := xml.Unmarshal([]byte(launchdAgent(onUnix)), &plist); err != nil {
		t.Fatal(err)
	}
	if want := append([]string{onUnix.Executable}, onUnix.Arguments...); !slices.Equal(plist.Words, want) {
		t.Errorf("got %q, want %q", plist.Words, want)
	}
}

func TestWindowsQuote(t *testing.T) {
	for word, want := range map[string]string{``: `""`, `a\b`: `"a\b"`, `a\\`: `"a\\\\"`, `a"b`: `"a\"b"`, `a\"b`: `"a\\\"b"`} {
		if got := windowsQuote(word); got != want {
			t.Errorf("%s: got %s, want %s", word, got, want)
		}
	}
}

func TestTemporaryBinariesAreRefused(t *testing.T) {
	t.Setenv("GOCACHE", filepath.FromSlash("/var/cache/go"))
	for executable, refused := range map[string]bool{
		"/tmp/go-build1234/b001/exe/codexd":                 true,
		"/home/a/.cache/go-build/3f/3f00-d/codexd":          true,
		filepath.FromSlash("/var/cache/go/3f/3f0-d/codexd"): true,
		`C:\Temp\go-build77\b001\exe\codexd.exe`:            true,
		"/home/a/go/bin/codexd":                             false,
		"/home/a/go-builder/codexd":                         false,
	} {
		err := Service{Executable: executable}.checkExecutable()
		if refused != (err != nil) || refused && !strings.Contains(err.Error(), "go install") {
			t.Errorf("%s: %v", executable, err)
		}
	}
}
