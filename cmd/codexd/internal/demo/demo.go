// Package demo writes the small sample Codex home that --demo runs on.
//
// Its sessions are scripts, one file per made-up repository, played through package rollout.
package demo

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/codexd/codexd/cmd/internal/rollout"
)

// Write creates the sample home in dir, which must not hold one already. Its newest session ends a
// few minutes before now, and the others fall on earlier days in now's zone, yesterday included.
// The ids are the same whatever now is.
func Write(dir string, now time.Time) error {
	h := &home{now: now}
	h.exportTimeouts()
	h.releaseNotes()
	h.dateLibrary()
	h.webhookRetries()
	h.cartRounding()
	h.creditNotes()
	for _, t := range h.threads {
		if err := t.Flush(dir); err != nil {
			return fmt.Errorf("write the sample home: %w", err)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "session_index.jsonl"), h.index, 0o600); err != nil {
		return fmt.Errorf("write the sample home: %w", err)
	}
	return nil
}

// home collects what the scripts produce.
type home struct {
	now     time.Time
	started uint64
	threads []*rollout.Thread
	index   []byte
}

// daysAgo returns a time of day on an earlier date.
func (h *home) daysAgo(days, hour, minute int) time.Time {
	year, month, day := h.now.Date()
	return time.Date(year, month, day-days, hour, minute, 0, 0, h.now.Location())
}

// header describes the next thread. Threads must be started oldest first, since their ids sort in
// the order of these calls.
func (h *home) header(repo, branch string, start time.Time) rollout.Header {
	h.started++
	return rollout.Header{
		Seed: h.started, Start: start, IDTime: time.Date(2026, time.December, int(h.started), 9, 0, 0, 0, time.UTC),
		Source: "cli", Model: "gpt-6.2-sol", SystemInstructions: "You are Codex, a coding agent.",
		Cwd: "/home/dev/" + repo, RepoURL: "https://git.example.com/dev/" + repo + ".git", Branch: branch,
	}
}

// keep puts threads' files in the home.
func (h *home) keep(threads ...*rollout.Thread) { h.threads = append(h.threads, threads...) }

func (h *home) name(t *rollout.Thread, name string) { h.index = append(h.index, t.IndexLine(name)...) }

// opening returns the context that Codex injects before a session's first prompt.
func opening(t *rollout.Thread, agentsFile string) []rollout.Injected {
	cwd := t.Header().Cwd
	return []rollout.Injected{
		rollout.Permissions("You may write inside the workspace. Network access is off."),
		rollout.AgentsFile(cwd, agentsFile),
		rollout.Environment(cwd),
	}
}

// look runs a command that returns at once.
func look(t *rollout.Thread, line, output string) {
	t.Run(rollout.Command{Line: line, Output: output, Took: 30 * time.Millisecond})
}

// check runs tests or a build.
func check(t *rollout.Thread, line string, exit int, output string) {
	t.Run(rollout.Command{Line: line, Output: output, Exit: exit, Took: 4200 * time.Millisecond})
}
