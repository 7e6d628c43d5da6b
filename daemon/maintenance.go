package daemon

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/codexd/codexd/daemon/internal/ingest"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/live"
	"github.com/codexd/codexd/search"
)

// unfinishedName marks a forgetting whose traces are still to be wiped, so that
// a crash in between does not leave them for good.
const unfinishedName = "forgetting"

// Rebuild derives everything again from Codex's files, keeping the sessions
// whose files are gone, and returns once that is done.
func (c *Client) Rebuild(ctx context.Context) (Status, error) {
	return rebuildRoute.ask(ctx, c, struct{}{})
}

var rebuildRoute = route[struct{}, Status]{
	path: "/v1/rebuild", needs: complete, handle: status,
	prepare: func(c *call, _ struct{}) error {
		if err := c.use(func() error { return c.store.Check() }); err != nil {
			return err
		}
		return c.service.maintain(c.ctx,
			func(e *engine) error { return e.store.Invalidate() },
			func() error { return search.Remove(c.service.config.path(searchName)) })
	},
}

// Forgotten says what [Client.Forget] removed.
type Forgotten struct {
	// Sessions are those asked for, and the guardians that quoted them.
	Sessions []string `json:"forgotten"`
	// SetAside lists the damaged and replaced stores, which may still hold them.
	SetAside []string `json:"set_aside"`
}

// Forget removes sessions for good, from answers and from the bytes on disk.
func (c *Client) Forget(ctx context.Context, references []string) (Forgotten, error) {
	return forgetRoute.ask(ctx, c, &forgetting{References: references})
}

type forgetting struct {
	References []string `json:"sessions"`
	done       []string
}

var forgetRoute = route[*forgetting, Forgotten]{
	path: "/v1/forget", needs: noSync,
	prepare: func(c *call, f *forgetting) (err error) {
		if f == nil || len(f.References) == 0 {
			return noReference("")
		}
		var ids []string
		err = c.use(func() error {
			// With a backfill unfinished, a fork's copies could not all be found.
			if _, err := c.catchUp(complete); err != nil {
				return err
			}
			return c.read(func(v *index.View) error {
				for _, reference := range f.References {
					session, err := v.Resolve(reference)
					if err != nil {
						return err
					}
					if !slices.Contains(ids, session.ID) {
						ids = append(ids, session.ID)
					}
				}
				return nil
			})
		})
		if err == nil {
			f.done, err = c.service.forget(c.ctx, ids)
		}
		return err
	},
	handle: func(c *call, f *forgetting) (Forgotten, error) {
		return Forgotten{Sessions: f.done, SetAside: slices.Concat(
			live.SetAside(c.config.DataDir), index.SetAside(c.config.path(storeName)), c.config.replacedStores())}, nil
	},
}

func (s *service) forget(ctx context.Context, ids []string) (forgotten []string, err error) {
	// Damage must not be met halfway, nor be copied into the compacted file.
	if err := s.use(ctx, func(e *engine) error { return e.store.Check() }); err != nil {
		return nil, err
	}
	err = s.maintain(context.WithoutCancel(ctx), func(e *engine) error {
		if err := os.WriteFile(s.config.path(unfinishedName), nil, 0o600); err != nil {
			return err
		}
		// Alerts go first: once a session is gone, nobody can name it to try again.
		if err := s.forgetAlerts(ids); err != nil {
			return err
		}
		if forgotten, err = e.store.Forget(ids); err != nil || len(forgotten) <= len(ids) {
			return err
		}
		return s.forgetAlerts(forgotten)
	}, func() error { return nil }) // opening again wipes the traces
	return forgotten, err
}

// wipeTraces rewrites the closed files that may hold forgotten text, if a
// forgetting is unfinished.
func (s *service) wipeTraces() error {
	if err := s.forgetAgain(); err != nil {
		return err
	}
	marker := s.config.path(unfinishedName)
	if _, err := os.Stat(marker); err != nil {
		return nil //nolint:nilerr // No forget was interrupted.
	}
	err := index.Compact(s.config.path(storeName))
	if errors.Is(err, index.ErrNewerFormat) {
		return nil // opening it will say so
	} else if errors.Is(err, index.ErrDamaged) {
		err = s.salvageStore(err)
	}
	if err := errors.Join(err, search.Remove(s.config.path(searchName))); err != nil {
		return err
	}
	return os.Remove(marker)
}

// forgetAgain repeats the forgettings that an older store, put back from a backup,
// knows nothing of.
func (s *service) forgetAgain() error {
	path := s.config.path(storeName)
	ids, _ := index.ForgottenSince(path) // Opening the store meets the same error, and deals with it.
	if len(ids) == 0 {
		return nil
	}
	if err := os.WriteFile(s.config.path(unfinishedName), nil, 0o600); err != nil {
		return err
	}
	if err := s.forgetAlerts(ids); err != nil {
		return err
	}
	store, err := index.Open(path)
	if errors.Is(err, index.ErrDamaged) {
		return s.salvageStore(err)
	} else if err != nil {
		return err
	}
	s.announce("an older store was put back; %s that had been forgotten since then will stay forgotten", english.Plural(len(ids), "session", ""))
	return store.Close()
}

// hasDeleted reports whether a survey found deleted files that are to be forgotten.
func (e *engine) hasDeleted(survey *ingest.Survey) bool {
	return e != nil && e.config.OnDelete == onDeleteForget && survey.Trusted && survey.Missing > 0
}

// forgetDeleted forgets the sessions that have no file left in any home, and
// returns them.
func (s *service) forgetDeleted(ctx context.Context, surveys []*ingest.Survey) (ids []string, err error) {
	err = s.use(ctx, func(e *engine) error {
		ids = nil
		homes, err := e.store.Homes()
		if err != nil {
			return err
		}
		return e.store.Read(index.Scope{Homes: homes}, func(v *index.View) error {
			for _, session := range v.Missing() {
				if slices.ContainsFunc(surveys, func(s *ingest.Survey) bool { return s.Trusted && s.Home == string(session.Home) }) {
					ids = append(ids, session.ID)
				}
			}
			return nil
		})
	})
	if err == nil && len(ids) > 0 {
		s.log.Info("forgetting deleted sessions", "sessions", ids)
		_, err = s.forget(ctx, ids)
	}
	return ids, err
}
