//go:build e2e && linux

package dailytest

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

const importer = `package main

import (
	"fmt"
	"log"
	"os"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/codex"
)

func main() {
	transcript, err := codex.ReadSession(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	for _, span := range transcript.Own() {
		if adapter.IsHuman(span) {
			fmt.Println(span.Text)
		}
	}
}
`

// It installs the last commit, not the working tree. GoReleaser is $CODEXD_GORELEASER, or on the PATH.
func TestInstallingOutsideTheCheckout(t *testing.T) {
	u := newUser(t)
	thread := u.session(u.header("/src"), "feed the okapi")
	tool := func(u *user, dir, program string, args ...string) string {
		u.Helper()
		cmd := exec.CommandContext(u.Context(), program, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOBIN="+u.folder("gobin"))
		out, _ := u.finish(0, cmd)
		return strings.TrimSpace(out)
	}
	answers := func(u *user, program, version string) {
		u.Helper()
		out, _ := u.finish(0, u.command(program, "search", "okapi", "--data-dir", u.TempDir()))
		u.holds(out, thread.ID)
		out, _ = u.finish(0, u.command(program, "--version"))
		u.holds(out, version, "!dirty")
	}
	within := func(name string, test func(*user)) {
		t.Run(name, func(t *testing.T) {
			inner := *u
			inner.T = t
			test(&inner)
		})
	}
	clone := filepath.Join(u.dir, "clone")
	tool(u, u.dir, "git", "clone", "--no-tags", "file://"+tool(u, ".", "git", "rev-parse", "--show-toplevel"), clone)
	tool(u, clone, "git", "tag", "v0.99.0")

	within("go install", func(u *user) {
		tool(u, clone, "go", "install", "-buildvcs=true", "./cmd/codexd") // whatever GOFLAGS says
		answers(u, filepath.Join(u.dir, "gobin", "codexd"), "v0.99.0")
	})
	within("another module", func(u *user) {
		dir := u.folder("importer")
		u.check(os.WriteFile(filepath.Join(dir, "main.go"), []byte(importer), 0o600))
		tool(u, dir, "go", "mod", "init", "example.com/importer")
		tool(u, dir, "go", "mod", "edit", "-replace", "github.com/codexd/codexd="+clone)
		tool(u, dir, "go", "mod", "tidy")
		u.holds(tool(u, dir, "go", "run", ".", thread.Path(u.home)), "feed the okapi")
	})
	within("deb", func(u *user) {
		// Every other target would take a minute of compiling.
		text, err := os.ReadFile(filepath.Join(clone, ".goreleaser.yaml"))
		u.check(err)
		config := filepath.Join(u.dir, "goreleaser.yaml")
		text = regexp.MustCompile(`goos: \[.*\n.*goarch: .*`).ReplaceAll(text, []byte("targets: [linux_"+runtime.GOARCH+"]"))
		u.check(os.WriteFile(config, text, 0o600))
		tool(u, clone, cmp.Or(os.Getenv("CODEXD_GORELEASER"), "goreleaser"), "release", "--snapshot", "--clean", "--config", config)
		debs, _ := filepath.Glob(filepath.Join(clone, "dist", "*.deb"))
		if len(debs) != 1 {
			u.Fatalf("built %q", debs)
		}
		root := u.folder("root")
		u.holds(tool(u, u.dir, "dpkg-deb", "--vextract", debs[0], root),
			"usr/share/man/man1/codexd.1.gz", "usr/share/man/man1/codexd-resume.1.gz", "usr/share/doc/codexd/copyright",
			"bash-completion/completions/codexd", "vendor-completions/_codexd", "vendor_completions.d/codexd.fish")
		answers(u, filepath.Join(root, "usr", "bin", "codexd"), "v0.99.0")
	})
}
