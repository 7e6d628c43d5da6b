package bench

import (
	"context"
	"strconv"
	"strings"
	"time"
)

// paste measures a daemon that is given one prompt of a megabyte, in which no word recurs, while
// someone keeps searching for something else.
func (b *bench) paste(ctx context.Context) error {
	const watchFor = 10 * time.Second
	dir, thread := b.newFolder(), liveThread()
	if err := thread.Flush(dir); err != nil {
		return err
	}
	var text strings.Builder
	for i := int64(0); text.Len() < 1e6; i++ {
		text.WriteString(strconv.FormatInt(1e9+i*7919, 36) + " ")
	}
	in := b.fresh(dir, b.home.dir)
	return in.withSettledDaemon(ctx, func(ctx context.Context, pid int) error {
		if err := sleep(ctx, settleTime); err != nil {
			return err
		}
		var memory peak
		defer memory.watch(pid, "daemon")()
		thread.Ask(text.String())
		if err := thread.Flush(dir); err != nil {
			return err
		}
		var slowest time.Duration
		for start := time.Now(); time.Since(start) < watchFor; {
			_, took, err := in.run(ctx, questions(b.home)[0].args...)
			if err != nil {
				return err
			}
			slowest = max(slowest, took)
		}
		bytes, _ := memory.get()
		b.table.atMost("A 1 MB paste of distinct words: the daemon's memory", float64(bytes)/1e6, 150, "%.0f MB")
		b.table.timed("A 1 MB paste of distinct words: the slowest other search", slowest, 3)
		return nil
	})
}
