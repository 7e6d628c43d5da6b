package fulltext

import (
	api "github.com/blevesearch/bleve_index_api"
	"golang.org/x/sync/errgroup"
)

// A Run applies batches two at a time, since bleve builds a segment on one core.
// Their mark comes last, so after a crash they are applied again, to the same effect.
type Run struct {
	index   *Index
	group   errgroup.Group
	touched map[string]bool // the documents of batches that may be under way
}

// Begin returns a run, which must be ended by Commit or Wait.
func (x *Index) Begin() *Run {
	r := &Run{index: x, touched: map[string]bool{}}
	r.group.SetLimit(2)
	return r
}

// Add starts to apply a batch. Of two versions of a document, the later stays.
func (r *Run) Add(b *Batch) {
	for id := range b.ops.IndexOps {
		if r.touched[id] {
			_ = r.Wait() // the group keeps its first error for the last Wait
			clear(r.touched)
			break
		}
	}
	for id := range b.ops.IndexOps {
		r.touched[id] = true
	}
	r.group.Go(func() error { return r.apply(b.ops) })
}

// Wait returns once no batch is under way.
func (r *Run) Wait() error { return r.group.Wait() }

// Commit makes the run and one more batch searchable and durable, with a mark.
func (r *Run) Commit(last *Batch, mark []byte) error {
	ops := last.ops
	if len(r.touched) > 0 { // the mark waits for the others, but this batch need not
		r.Add(last)
		ops = api.NewBatch()
	}
	if err := r.Wait(); err != nil {
		return err
	}
	ops.SetInternal(markKey, mark)
	return r.apply(ops)
}

func (r *Run) apply(ops *api.Batch) error {
	return r.index.await(func() error { return r.index.engine.Batch(ops) })
}
