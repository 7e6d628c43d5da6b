// Package resume works out how Codex gets back into a session, and runs it.
package resume

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/cmd/codexd/internal/term"
	"github.com/codexd/codexd/daemon"
)

// Verb is the Codex command that opens a session.
type Verb string

// The verbs.
const (
	Resume Verb = "resume"
	Fork   Verb = "fork"
)

// A Plan is the Codex commands that open one session.
type Plan struct {
	SessionID string `json:"session_id"`
	// Cwd is the folder to run them in, unless that is gone or unknown.
	Cwd  adapter.Optional `json:"cwd"`
	Home string           `json:"home"`
	// Commands each begin with "codex". The last is the interactive one.
	Commands [][]string `json:"commands"`
	// Notes say how this differs from what was asked.
	Notes []string `json:"-"`
}

// For returns the plan for the session that a person means by reference.
func For(ctx context.Context, client *daemon.Client, reference string, verb Verb) (Plan, error) {
	asked, err := client.Session(ctx, reference)
	if err != nil {
		return Plan{}, err
	}
	session, err := rootOf(ctx, *client, asked)
	if err != nil {
		return Plan{}, err
	}
	plan, short := Plan{SessionID: session.ID, Home: string(session.Home)}, adapter.ShortID(session.ID)
	switch {
	case !IsPlain(session.ID):
		return Plan{}, fmt.Errorf("%q is not an id that Codex gives, so it is not passed to Codex; `codexd show` prints the session", session.ID)
	case session.SourceMissing:
		return Plan{}, fmt.Errorf("the file of session %s is gone, so Codex cannot open it; `codexd show %[1]s` prints what codexd kept", short)
	case !isFolder(plan.Home):
		return Plan{}, fmt.Errorf("the Codex home of session %s cannot be reached at %s; `codexd show %[1]s` prints what codexd kept", short, plan.Home)
	}
	if session.ID != asked.ID {
		plan.note("%s is a %s session, which Codex may refuse; opening its root, %s", adapter.ShortID(asked.ID), cmp.Or(asked.Source, "subagent"), short)
	}
	if session.Archived {
		plan.note("%s is archived, so Codex unarchives it first", short)
		plan.Commands = append(plan.Commands, []string{program, "unarchive", session.ID})
	}
	switch cwd := string(session.Cwd); {
	case isFolder(cwd):
		plan.Cwd = session.Cwd
	case cwd == "":
		plan.note("the session's folder is not recorded; using the current one")
	default:
		plan.note("the session's folder, %s, is gone; using the current one", cwd)
	}
	plan.Commands = append(plan.Commands, []string{program, string(verb), session.ID})
	return plan, nil
}

// rootOf returns the session at the top of a session's agent tree.
func rootOf(ctx context.Context, client daemon.Client, session adapter.Session) (adapter.Session, error) {
	client.Hasty = true // it has just caught up
	root, err := session, error(nil)
	id := adapter.RootOf(&session, func(id string) *adapter.Session {
		if root, err = client.Session(ctx, id); err != nil {
			return nil
		}
		return new(root)
	})
	if err == nil && root.ID != id {
		root, err = client.Session(ctx, id)
	}
	if err != nil {
		return session, fmt.Errorf("session %s was started by another agent, whose session cannot be found: %w", adapter.ShortID(session.ID), err)
	}
	return root, nil
}

// IsPlain reports whether an id, which comes from a file, can be nothing but an
// argument: no option to a program, and no syntax to any shell.
func IsPlain(id string) bool {
	const letters = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-"
	return id != "" && id[0] != '-' && strings.Trim(id, letters) == ""
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return filepath.IsAbs(path) && err == nil && info.IsDir()
}

func (p *Plan) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// String returns the plan as one line for the platform's shell.
func (p Plan) String() string {
	shell := term.PlatformShell()
	var steps []string
	if p.Cwd != "" {
		steps = append(steps, shell.ChangeFolder(string(p.Cwd)))
	}
	for _, words := range p.Commands {
		command := shell.Command(words...)
		if !p.isUsualHome() {
			command = shell.WithVariable(homeVariable, p.Home, command)
		}
		steps = append(steps, command)
	}
	return shell.Chain(steps...)
}

// isUsualHome reports whether Codex finds the plan's home by itself, from any folder.
func (p Plan) isUsualHome() bool {
	user, _ := os.UserHomeDir() // without one, the path is relative
	usual, err := filepath.EvalSymlinks(cmp.Or(os.Getenv(homeVariable), filepath.Join(user, ".codex")))
	return err == nil && usual == p.Home
}
