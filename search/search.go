package search

import (
	"context"
	"errors"
	"time"

	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/search/internal/fulltext"
	"github.com/codexd/codexd/search/internal/query"
)

const (
	// deadline bounds one reading of the indexes, so that no query can occupy the daemon.
	deadline = time.Minute
	// A closest search for more than pageBytes is given up after pageDeadline.
	pageBytes    = 1 << 10
	pageDeadline = 3 * time.Second
	// maxRows is more than any home has, and keeps sums of limits from overflowing.
	maxRows = 1 << 27
)

// Search answers q from what is indexed, and from the newest prompts that are
// not yet. An index that proves broken is built again first.
func (x *Index) Search(ctx context.Context, scope index.Scope, q Query) (Result, error) {
	return x.SearchWith(ctx, scope, q, func() bool { return true })
}

// SearchWith is like [Index.Search], for a caller that indexes replies and commands
// only when they are needed. A closest search of prompts needs them if it has no
// full match. It then calls prepare, and does without them if that reports false.
func (x *Index) SearchWith(ctx context.Context, scope index.Scope, q Query, prepare func() bool) (Result, error) {
	if err := q.Validate(); err != nil {
		return Result{}, index.WithKind(index.ErrBadRequest, err)
	}
	q = q.AsOf(time.Now())
	q.Offset, q.Limit = min(q.Offset, maxRows), min(q.Limit, maxRows)
	result, err := x.search(ctx, scope, q, prepare)
	if !errors.Is(err, fulltext.ErrBroken) {
		return result, err
	}
	x.prompts.log.Warn("rebuilding the search indexes", "reason", err)
	err = errors.Join(x.prompts.close(true), x.secondary.close(true), x.CatchUp(ctx))
	if err == nil && q.NeedsSecondary() {
		err = x.CatchUpSecondary(ctx, nil)
	}
	if err != nil {
		return Result{}, err
	}
	return x.search(ctx, scope, q, prepare)
}

func (x *Index) search(ctx context.Context, scope index.Scope, q Query, prepare func() bool) (result Result, err error) {
	a, unfinished := &answer{searcher: &searcher{query: q}}, false
	finish := func() error {
		if a.wantsNear() {
			if err := a.addNear(); err != nil {
				return err
			}
		}
		result = a.finish()
		return nil
	}
	err = x.read(ctx, scope, a.searcher, q.NeedsSecondary(), func() error {
		err := a.addFull()
		if unfinished = a.wantsReplies(); err != nil || unfinished {
			return err
		}
		return finish()
	})
	if err == nil && unfinished {
		err = x.read(ctx, scope, a.searcher, prepare(), finish)
	}
	return result, err
}

// read calls fn once s has a snapshot to search.
func (x *Index) read(ctx context.Context, scope index.Scope, s *searcher, withSecondary bool, fn func() error) error {
	limit, advice := deadline, "the search took over a minute; add a word or a filter"
	if s.query.Match == MatchClosest && len(s.query.Text) > pageBytes {
		limit, advice = pageDeadline, "a query this long takes too long here; search for a part of it"
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, index.WithKind(index.ErrBadRequest, errors.New(advice)))
	defer cancel()
	s.ctx, s.matcher.Done, s.screened = ctx, ctx.Done(), map[string]*query.Screened{}
	err := x.prompts.use(func(prompts *fulltext.Reader, indexed uint64) error {
		run := func(secondary *fulltext.Reader, _ uint64) error {
			return x.store.Read(scope, func(v *index.View) error {
				if err := s.begin(snapshot{view: v, prompts: prompts, secondary: secondary, indexed: indexed}); err != nil {
					return err
				}
				return fn()
			})
		}
		if withSecondary {
			return x.secondary.use(run)
		}
		return run(nil, 0)
	})
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
