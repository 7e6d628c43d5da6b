//go:build race

package testbinary

import (
	"os/exec"
	"testing"
)

type runFunc func() int

func (f runFunc) Run() int { return f() }

// The suite's own tests pass, and nobody looks at how the process ended.
func TestARaceInAStartedProcessFailsTheSuite(t *testing.T) {
	racy, err := build("./testdata/racy", "racy", nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Log("a race report is expected below")
	code := Suite{runFunc(func() int {
		cmd := exec.Command(racy)
		cmd.Env = Env()
		_ = cmd.Run()
		return 0
	})}.Run()
	if code == 0 {
		t.Fatal("the suite passed")
	}
}
