package search

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/search/internal/fulltext"
	"github.com/codexd/codexd/search/internal/words"
)

const (
	// batchOfPrompts is about how many fill a batch. Fewer cost more apiece.
	batchOfPrompts = 1200
	// How many segments an index may have when a process leaves it, and when a
	// daemon has time to spare. Each is an open file and a lookup for every word.
	segmentsLeft   = 160
	segmentsAtRest = 32
)

// Index searches a store. It is safe for concurrent use.
type Index struct {
	store              *index.Store
	prompts, secondary *tier
}

// Open returns the index of store that is kept in dir. It touches no file until
// it is used.
func Open(dir string, store *index.Store, log *slog.Logger) *Index {
	return &Index{
		store:     store,
		prompts:   &tier{dir: filepath.Join(dir, "prompts"), store: store, feed: promptFeed{}, log: log},
		secondary: &tier{dir: filepath.Join(dir, "secondary"), store: store, feed: secondaryFeed{}, log: log, counter: words.Counter{Pairs: true}},
	}
}

// Remove deletes the closed index in dir, and with it every word that it held.
func Remove(dir string) error { return os.RemoveAll(dir) }

// Close closes the index, after merging its files if there are too many.
func (x *Index) Close(ctx context.Context) error {
	return errors.Join(x.prompts.merge(ctx, segmentsLeft), x.secondary.merge(ctx, segmentsLeft), x.prompts.close(false), x.secondary.close(false))
}

// CatchUp makes every stored prompt searchable.
func (x *Index) CatchUp(ctx context.Context) error { return x.prompts.catchUp(ctx, 0, nil) }

// KeepUp is like CatchUp for the middle of a backfill: it leaves the last few
// prompts until there are enough for a batch.
func (x *Index) KeepUp(ctx context.Context) error { return x.prompts.catchUp(ctx, batchOfPrompts, nil) }

// Rest does what can wait until nothing else is going on.
func (x *Index) Rest(ctx context.Context) error {
	x.prompts.rest()
	x.secondary.rest()
	return errors.Join(x.prompts.merge(ctx, segmentsAtRest), x.secondary.merge(ctx, segmentsAtRest))
}

// CatchUpSecondary makes every stored reply and command searchable. progress
// may be nil.
func (x *Index) CatchUpSecondary(ctx context.Context, progress func(done, total int)) error {
	return x.secondary.catchUp(ctx, 0, progress)
}

// Pending counts the stored prompts that are not yet searchable.
func (x *Index) Pending() (int, error) { return x.prompts.pending() }

// PendingSecondary counts the replies and commands in scope that are not.
func (x *Index) PendingSecondary(scope index.Scope) (n int, err error) {
	if err := x.secondary.open(); err != nil {
		return 0, err
	}
	after := x.secondary.mark.Load().At
	err = x.store.Read(scope, func(v *index.View) error {
		visible := map[uint64]bool{}
		for change := range v.Changes(after) {
			// The journal also lists readings that have been replaced, and other homes'.
			if change.Deeds > 0 && cached(visible, change.FileNumber(), v.HasFile) {
				n += change.Deeds
			}
		}
		return nil
	})
	return n, err
}

// SecondaryBacklog bounds how many replies and commands [Index.CatchUpSecondary]
// has to go through, in any home.
func (x *Index) SecondaryBacklog() (int, error) { return x.secondary.pending() }

// Check returns an error unless the index holds exactly the store's prompts.
func (x *Index) Check(ctx context.Context) error {
	// Opening an index checks its files, and rebuilds it if they are bad.
	_, _ = x.prompts.close(false), x.secondary.close(false)
	if err := x.CatchUp(ctx); err != nil {
		return err
	}
	t := x.prompts
	t.updating.Lock()
	defer t.updating.Unlock()
	var indexed, stored uint64
	err := t.use(func(reader *fulltext.Reader, at uint64) (err error) {
		if reader != nil {
			_, indexed, err = t.text.Mark()
		}
		return errors.Join(err, t.read(func(v *index.View) {
			for number := range v.Texts(0) {
				if number <= at {
					stored++
				}
			}
			for _, number := range v.Retired(at, v.LastText()) {
				if number <= at {
					stored++
				}
			}
		}))
	})
	if err == nil && indexed != stored {
		err = fmt.Errorf("the search index holds %d prompts and the store %d", indexed, stored)
	}
	return err
}
