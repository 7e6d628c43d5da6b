package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/codexd/codexd/cmd/internal/rollout"
)

// writes measures what a daemon puts on disk while one session grows beside the indexed home.
func (b *bench) writes(ctx context.Context) error {
	const linesPerCall, replayLinesPerSecond = 4, 5
	dir := b.newFolder()
	thread := liveThread()
	thread.Ask("run each of the steps")
	if err := thread.Flush(dir); err != nil {
		return err
	}
	in, seconds := b.fresh(dir, b.home.dir), max(1, int(b.Idle.Seconds()))
	return in.withSettledDaemon(ctx, func(ctx context.Context, pid int) error {
		written, err := writtenDuring(ctx, pid, seconds, time.Second, func(i int) error {
			thread.Run(rollout.Command{Line: fmt.Sprintf("node scripts/step%d.js", i), Output: fmt.Sprintf("step %d is done\n", i)})
			thread.RepeatTokenCount()
			return thread.Flush(dir)
		})
		if err != nil {
			return err
		}
		b.table.atMost("Written for each live line, at a four-line call each second", float64(written)/float64(linesPerCall*seconds)/1e3, 10, "%.1f kB")
		if b.Replay == "" {
			return nil
		}
		whole, err := os.ReadFile(b.Replay)
		if err != nil {
			return err
		}
		lines := slices.Collect(bytes.Lines(whole))
		lines = lines[:min(len(lines), replayLinesPerSecond*seconds)]
		replayed, err := os.Create(filepath.Join(filepath.Dir(thread.Path(dir)), filepath.Base(b.Replay)))
		if err != nil {
			return err
		}
		written, err = writtenDuring(ctx, pid, len(lines), time.Second/replayLinesPerSecond, func(i int) error {
			_, err := replayed.Write(lines[i])
			return err
		})
		if err := errors.Join(err, replayed.Close()); err != nil {
			return err
		}
		size := float64(len(slices.Concat(lines...)))
		b.table.atMost(fmt.Sprintf("Written for %d replayed lines (%.0f kB), 5 a second, against their size", len(lines), size/1e3), float64(written)/size, 10, "%.1f times")
		return nil
	})
}

func liveThread() *rollout.Thread {
	thread := rollout.New(rollout.Header{Start: time.Now(), Legacy: true, Source: "cli", Cwd: "/home/dev/src/live", Model: "gpt-5.5"})
	thread.Follow(time.Now)
	return thread
}

// writtenDuring returns what a process writes over some paced steps. It lets the process settle
// before and after, so that work put off is counted where it belongs.
func writtenDuring(ctx context.Context, pid, steps int, pause time.Duration, step func(int) error) (int64, error) {
	if err := sleep(ctx, settleTime); err != nil {
		return 0, err
	}
	before, err := bytesWritten(pid)
	for i := 0; i < steps && err == nil; i++ {
		err = errors.Join(step(i), sleep(ctx, pause))
	}
	if err := errors.Join(err, sleep(ctx, settleTime)); err != nil {
		return 0, err
	}
	after, err := bytesWritten(pid)
	return after - before, err
}
