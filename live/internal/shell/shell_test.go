package shell

import (
	"slices"
	"testing"
)

func TestClassify(t *testing.T) {
	for want, commands := range map[Effect][]string{
		0: {
			"", "ls -la", "rg 'go test' .", "echo 'npm test > x'", "cat tests/test_cart.py", "sed -n 1,20p main.go", "test -f go.mod",
			"go version", "go run ./cmd/build", "pytest --version", "git diff > /tmp/d", "ls 2>/dev/null", "npm run dev", "python3 app.py", "make clean",
			"Get-Content a.txt | Select-Object -First (3",
		},
		Checks: {
			"go test ./...", "cd api && FOO=1 timeout 60 python3 -m pytest -q | tail", "npm run test:unit", "make", "make -j4 lint", "cargo clippy",
			"./scripts/run_tests.sh", "uv run ruff check .", "go test > results.txt 2>&1", `bash -lc "npx tsc --noEmit"`, `npm.cmd test`,
			"node --test", "go test | tee test.log", "cmake --build out",
		},
		Edits | Changes: {
			"sed -i 's/a/b/' x.go", "cat > x.py <<'EOF'\ngo test\nEOF", "cat > x.py <<'EOF'\nprint(", "echo a >> notes.md", "git apply fix.diff",
			"go test && gofmt -w .",
		},
		Edits | Changes | Checks: {"sed -i s/a/b/ x.go && go test"},
		Changes:                  {"rm -rf build", "npm install", "git checkout main", "python -m pip install pytest", "go mod tidy"},
		Waits:                    {"sleep 5; curl localhost"},
	} {
		for _, command := range commands {
			if got := Classify(command); got != want {
				t.Errorf("%q: got %04b, want %04b", command, got, want)
			}
		}
	}
}

func TestInScript(t *testing.T) {
	got := InScript("await tools.exec_command({cmd: \"echo \\\"a\\\"\"}); tools.shell({'command':'ls'}); f({cmd: name}); g({cmd:`make`})")
	if want := []string{`echo "a"`, "ls", "make"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
