package bench

import (
	"context"
	"os"
	"time"

	"github.com/codexd/codexd/cmd/internal/corpus"
)

var searchArgs = []string{"search", corpus.CommonWord, corpus.OtherCommonWord}

// index measures indexing from nothing, and the room it takes.
func (b *bench) index(ctx context.Context) error {
	tiers := []struct {
		name, folder string
		args         []string
		r, percent   float64
	}{
		{"Cold `sync`: spans stored, prompts searchable", "Data folder, share of the input", []string{"sync"}, 12, 5},
		{"Replies and commands searchable too, in all", "Data folder with replies and commands", []string{"search", "--in", "all", corpus.CommonWord}, 60, 10},
	}
	instances, totals := make([]instance, b.Runs), make([]time.Duration, b.Runs)
	for i := range instances {
		instances[i] = b.fresh(b.home.dir)
		defer os.RemoveAll(instances[i].data)
	}
	for _, tier := range tiers {
		for i, in := range instances {
			if err := b.home.warm(ctx); err != nil {
				return err
			}
			_, took, err := in.run(ctx, tier.args...)
			if err != nil {
				return err
			}
			totals[i] += took
		}
		b.table.timed(tier.name, percentile(totals, 50), tier.r)

		files, err := listFiles(instances[0].data)
		if err != nil {
			return err
		}
		var size int64
		for _, f := range files {
			size += f.size
		}
		b.table.atMost(tier.folder, 100*float64(size)/float64(b.home.truth.Bytes), tier.percent, "%.1f%%")
	}
	return nil
}

// query measures answers from a finished index.
func (b *bench) query(ctx context.Context) error {
	measure := func(ctx context.Context, name string, r float64, args ...string) error {
		took, err := b.indexed.median(ctx, b.Samples, args...)
		if err == nil {
			b.table.timed(name, took, r)
		}
		return err
	}
	both := func(ctx context.Context, how string, r float64) error {
		if err := measure(ctx, "`search`, two common words, "+how, r, searchArgs...); err != nil {
			return err
		}
		return measure(ctx, "`sessions`, "+how, r, "sessions")
	}
	if err := both(ctx, "no daemon and nothing changed", 1/2.5); err != nil {
		return err
	}
	return b.indexed.withSettledDaemon(ctx, func(ctx context.Context, _ int) error {
		if err := both(ctx, "through the daemon", 1.0/5); err != nil {
			return err
		}
		return measure(ctx, "`stats --by day`, through the daemon", 1.0/4, "stats", "--by", "day")
	})
}

// scale compares the home with one ten times its size.
func (b *bench) scale(ctx context.Context) error {
	large, err := b.mixedHome(10 * b.Megabytes)
	if err != nil {
		return err
	}
	var sync, search [2]time.Duration
	for i, h := range []home{b.home, large} {
		var in instance
		sync[i], err = medianOf(b.Runs, func() (took time.Duration, err error) {
			if err := os.RemoveAll(in.data); err != nil {
				return 0, err
			}
			in, took, err = b.indexAndCheck(ctx, h)
			return took, err
		})
		if err != nil {
			return err
		}
		err = in.withSettledDaemon(ctx, func(ctx context.Context, _ int) (err error) {
			search[i], err = in.median(ctx, b.Samples, searchArgs...)
			return err
		})
		if err != nil {
			return err
		}
	}
	b.table.growth("Ten times the data: cold `sync`", sync[0], sync[1], 11)
	b.table.growth("Ten times the data: `search` through the daemon", search[0], search[1], 2)
	return nil
}
