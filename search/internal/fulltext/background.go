package fulltext

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/blevesearch/bleve/v2/index/scorch"
)

const (
	callbackName = "codexd"
	// closeLimit is how long closing waits for scorch's other goroutines once one has died.
	closeLimit = 2 * time.Second
)

// watched holds the background of each open index by its folder, since scorch
// takes one callback for the whole process.
var watched sync.Map

func init() {
	scorch.RegistryAsyncErrorCallbacks[callbackName] = func(err error, dir string) {
		if b, found := watched.Load(dir); found {
			b.(*background).report(err)
		}
	}
}

// A background follows scorch's goroutines. One that panics is recovered by
// scorch and ends, and whatever waits for it would wait for ever.
type background struct {
	dir     string
	log     *slog.Logger
	running context.Context // ends, with a cause, when one of them has died
	died    context.CancelCauseFunc
	warn    sync.Once // on a full disk the same error comes without pause
}

func (b *background) watchBackground(dir string, log *slog.Logger) {
	b.dir, b.log = dir, log
	b.running, b.died = context.WithCancelCause(context.Background())
	watched.Store(dir, b)
}

func (b *background) unwatchBackground() { watched.CompareAndDelete(b.dir, b) }

func (b *background) report(err error) {
	if !errors.Is(err, scorch.ErrAsyncPanic) {
		b.warn.Do(func() { b.log.Warn("a search index failed in the background", "dir", b.dir, "err", err) })
		return
	}
	b.log.Error("a search index panicked in the background", "dir", b.dir, "err", err)
	b.died(fmt.Errorf("%w: %w", ErrBroken, err))
}

// await runs fn, which needs scorch's goroutines, and gives up on it if one dies.
func (b *background) await(fn func() error) error {
	if err := context.Cause(b.running); err != nil {
		return err
	}
	select {
	case err := <-inBackground(fn):
		return err
	case <-b.running.Done():
		return context.Cause(b.running)
	}
}

func inBackground(fn func() error) <-chan error {
	done := make(chan error, 1)
	go func() { done <- guard(fn) }()
	return done
}
