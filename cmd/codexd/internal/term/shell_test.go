package term

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestCommandsForEachShell(t *testing.T) {
	const id = "01a24fbb-3a80-70de-85a0-d28a32601351"
	for shell, want := range map[Shell]string{
		Bash:       `cd "C:\\it's [1]" && HOME='D:\h' codex resume ` + id,
		PowerShell: `Set-Location -LiteralPath 'C:\it''s [1]'; if ($?) { $env:HOME = 'D:\h'; codex resume ` + id + ` }`,
	} {
		if got := shell.Chain(shell.ChangeFolder(`C:\it's [1]`), shell.WithVariable("HOME", `D:\h`, shell.Command("codex", "resume", id))); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

// Each real shell that is installed must hand every word to a program unchanged.
func TestWordsSurviveARealShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the program that prints its arguments is a Unix script")
	}
	words := []string{
		"plain", "two words", "it's", "it’s", "$HOME", "a`b`", "a;b", "a,b", "@a", "(a)", "{a}", "#a", "%a%", "a&b|c>d",
		"--", "--flag", "-a.b", "-a:b", "0123e456", "1kb", "2", "007", "99999999999999999999999999999999", "0x10", ".5", `C:\a b\`, "购物车", "a\tb$\x1b[31m", "a\nb",
	}
	program := filepath.Join(t.TempDir(), "print it's")
	if err := os.WriteFile(program, []byte("#!/bin/sh\nprintf '<%s>' \"$@\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, shell := range map[string]Shell{"bash": Bash, "pwsh": PowerShell} {
		t.Run(name, func(t *testing.T) {
			if _, err := exec.LookPath(name); err != nil {
				t.Skip(err)
			}
			line := shell.Chain(
				shell.ChangeFolder(filepath.Dir(program)), shell.Command(append([]string{program}, words...)...),
				shell.ChangeFolder(program+" is no folder"), shell.Command(program, "after a failure"))
			cmd := exec.Command(name, "-c", line)
			cmd.Env = append(os.Environ(), "HOME="+t.TempDir(), "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
			got, _ := cmd.Output() // the last steps are to fail
			if want := "<" + strings.Join(words, "><") + ">"; string(got) != want || line != Flat(line) {
				t.Errorf("%s\n got %q\nwant %q", line, got, want)
			}
		})
	}
}
