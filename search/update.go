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

// stepBatches is the most batches between two marks.
const stepBatches = 8

// step indexes some more, and returns how much less is pending for it.
func (t *tier) step() (done int, err error) {
	t.updating.Lock()
	defer t.updating.Unlock()
	if err := t.open(); err != nil {
		return 0, err
	}
	next := *t.mark.Load()
	first, err := t.draft(&next)
	if err != nil || first.done == 0 {
		return 0, err
	}
	if err = t.makeWritable(); err == nil {
		done, err = t.applyFrom(first, &next)
	}
	if err != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		_ = t.closeLocked() // on a full disk, scorch would go on trying without pause
		return 0, fmt.Errorf("update the search index: %w", err)
	}
	t.mark.Store(&next)
	return done, nil
}

// A draft is a batch, with how much of what was pending it has, and lacks.
type draft struct {
	*fulltext.Batch
	done, left int
}

// draft reads the batch that follows a mark, and moves the mark past it.
func (t *tier) draft(m *mark) (d draft, err error) {
	d.Batch = fulltext.NewBatch(&t.counter)
	err = t.read(func(v *index.View) {
		if pending := t.feed.pending(v, m.At); pending > 0 {
			m.At = t.feed.fill(v, m.At, d.Batch)
			m.Proof, d.left = t.feed.proof(v, m.At), t.feed.pending(v, m.At)
			if d.done = pending - d.left; d.left > 0 { // a backlog, which may be the whole store
				v.ReleasePages()
			}
		}
	})
	return d, err
}

// applyFrom applies d and, while whole batches are left, some more. It commits
// the mark that follows them.
func (t *tier) applyFrom(d draft, m *mark) (done int, err error) {
	run := t.text.Begin()
	for n := 1; n < stepBatches && d.left >= d.done && d.done > 0 && err == nil; n++ {
		run.Add(d.Batch)
		done += d.done
		d, err = t.draft(m)
	}
	if err != nil {
		return 0, errors.Join(err, run.Wait())
	}
	saved, err := json.Marshal(m)
	if err != nil {
		return 0, errors.Join(err, run.Wait())
	}
	return done + d.done, run.Commit(d.Batch, saved)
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
	if t.text, err = fulltext.Open(t.dir, true, t.log); err != nil {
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
