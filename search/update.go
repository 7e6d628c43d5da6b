package search

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/search/internal/fulltext"
)

// catchUp indexes what the store held when it was called, all but at most spare.
func (t *tier) catchUp(ctx context.Context, spare int, progress func(done, total int)) error {
	err := t.advance(ctx, spare, progress)
	if err != nil && ctx.Err() == nil {
		// The index is closed now. If it broke while open, opening it finds that out.
		err = t.advance(ctx, spare, progress)
	}
	return err
}

func (t *tier) advance(ctx context.Context, spare int, progress func(done, total int)) error {
	total, err := t.pending()
	for done := 0; done+spare < total && err == nil; {
		var n int
		if n, err = t.step(); n == 0 {
			break
		}
		if done += n; progress != nil {
			progress(min(done, total), total)
		}
		err = errors.Join(err, ctx.Err())
	}
	return err
}

// A draft is a batch that would take the index from one mark to another.
type draft struct {
	*fulltext.Batch
	from, to   mark
	done, left int // how much of what was pending it has, and lacks
}

func (t *tier) draft(from mark) (*draft, error) {
	d := &draft{Batch: fulltext.NewBatch(&t.counter), from: from, to: from}
	return d, t.read(func(v *index.View) {
		if pending := t.feed.pending(v, from.At); pending > 0 {
			d.to.At = t.feed.fill(v, from.At, d.Batch)
			d.to.Proof, d.left = t.feed.proof(v, d.to.At), t.feed.pending(v, d.to.At)
			d.done = pending - d.left
		}
	})
}

// step applies one batch, and returns how much less is pending for it.
func (t *tier) step() (done int, err error) {
	t.updating.Lock()
	defer t.updating.Unlock()
	if err := t.open(); err != nil {
		return 0, err
	}
	d := t.ahead
	if t.ahead = nil; d == nil || d.from != *t.mark.Load() {
		if d, err = t.draft(*t.mark.Load()); err != nil || d.done == 0 {
			return 0, err
		}
	}
	applied := make(chan error)
	go func() { applied <- t.apply(d) }()
	if d.left >= d.done { // bleve builds a segment on one core, and another can read on
		if next, err := t.draft(d.to); err == nil { // otherwise the next step meets the error
			t.ahead = next
		}
	}
	if err := <-applied; err != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		_ = t.closeLocked() // on a full disk, scorch would go on trying without pause
		return 0, fmt.Errorf("update the search index: %w", err)
	}
	return d.done, nil
}

func (t *tier) apply(d *draft) error {
	saved, err := json.Marshal(d.to)
	if err == nil {
		err = t.makeWritable()
	}
	if err == nil {
		err = t.text.Apply(d.Batch, saved)
	}
	if err == nil {
		t.mark.Store(new(d.to)) // a copy, which does not keep the batch alive
	}
	return err
}

func (t *tier) makeWritable() (err error) {
	if t.text != nil && t.text.Writable {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.closeLocked(); err != nil {
		return err
	}
	if t.text, err = fulltext.Open(t.dir, true); err != nil {
		return err
	}
	// Files may have gone since it was opened for reading, and scorch starts afresh in silence.
	saved, _, err := t.text.Mark()
	found := mark{Origin: t.origin()}
	if err == nil && saved != nil {
		err = json.Unmarshal(saved, &found)
	}
	if err == nil && found != *t.mark.Load() {
		err = fmt.Errorf("%w: it changed while it was open", fulltext.ErrBroken)
	}
	if t.ready = err == nil; !t.ready {
		_ = t.closeLocked() // err says more
	}
	return err
}
