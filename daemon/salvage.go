package daemon

import (
	"context"
	"errors"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/codexd/codexd/daemon/internal/ingest"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/search"
)

// salvageStore replaces the closed, damaged store with what can be read of it.
func (s *service) salvageStore(damage error) error {
	s.log.Error("setting a damaged store aside", "err", damage)
	recovery, err := index.Recover(s.config.path(storeName), time.Now())
	if err != nil {
		return err
	}
	lost := "nothing was lost"
	if recovery.Lost != "" {
		lost = "lost: " + recovery.Lost
		s.log.Warn("part of the store could not be salvaged", "lost", recovery.Lost)
	}
	s.announce("the store was damaged and has been set aside as %s; salvaged from it: %s that Codex no longer has; the rest is read again; %s",
		recovery.Aside, english.Plural(recovery.Salvaged, "file", ""), lost)
	return search.Remove(s.config.path(searchName))
}

// salvageAndRead also reads Codex's files again, for the request that met the
// damage: it may be halfway through a list of sessions, and need every one.
func (s *service) salvageAndRead(ctx context.Context, damage error) error {
	if err := s.salvageStore(damage); err != nil {
		return err
	}
	store, err := index.Open(s.config.path(storeName))
	if err != nil {
		return err
	}
	in := ingest.Start(store, s.config.excluded(), s.log, func(error) {}) // Sync returns the same errors.
	homes, err := store.Homes()
	if err == nil {
		_, err = in.Sync(ctx, homes, nil)
	}
	in.Close()
	return errors.Join(err, store.Close())
}
