package bundle

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/codexd/codexd/adapter/codex"
	"github.com/codexd/codexd/index"
)

// A Rollout is the start of a Codex file: as much as a session was read from.
type Rollout struct {
	ID       string `json:"id"`
	Path     string `json:"path"`  // empty if no such file was ever seen
	Bytes    int64  `json:"bytes"` // uncompressed
	Ancestor bool   `json:"ancestor"`
}

// RolloutsOf returns the parts of ancestors' files that s refers to, oldest
// first, and then its own files.
func RolloutsOf(view *index.View, s *index.Session) []Rollout {
	var rollouts []Rollout
	history, whole := view.History(s)
	if !whole {
		oldest := s.Thread[0]
		if len(history) > 0 {
			oldest = history[0].Part
		}
		rollouts = append(rollouts, Rollout{ID: oldest.Base, Ancestor: true})
	}
	for _, stretch := range history {
		if stretch.Thread != s.ID {
			rollouts = append(rollouts, Rollout{stretch.Rollout, stretch.Path, stretch.End, true})
		}
	}
	for _, part := range s.Thread {
		rollouts = append(rollouts, Rollout{part.Rollout, part.Path, part.Offset, false})
	}
	return rollouts
}

// place returns where the copy goes. The bundle is thereby a Codex home itself.
func (r Rollout) place() string {
	if r.Path == "" {
		return path.Join(codex.SessionsDir, "rollout-*-"+path.Base(filepath.ToSlash(r.ID))+".jsonl")
	}
	return path.Join(codex.SessionsDir, strings.TrimSuffix(filepath.Base(r.Path), ".zst"))
}

func (r Rollout) role() string {
	if r.Ancestor {
		return "ancestor-rollout"
	}
	return "rollout"
}

func (r Rollout) copy(w io.Writer) error {
	switch err := r.read(w); {
	case err == nil:
		return nil
	case r.Path == "":
		return unavailable("the session refers to this file, which is in no selected Codex home")
	case errors.Is(err, fs.ErrNotExist):
		return unavailable(r.Path + " has been deleted")
	case errors.Is(err, io.EOF):
		return unavailable(fmt.Sprintf("%s no longer has the %d bytes that were read from it", r.Path, r.Bytes))
	default:
		return unavailable(fmt.Sprintf("%s cannot be read: %v", r.Path, err))
	}
}

func (r Rollout) read(w io.Writer) error {
	file, err := codex.Open(r.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	source, err := file.From(0)
	if err != nil {
		return err
	}
	_, err = io.CopyN(w, source, r.Bytes)
	return err
}
