package bench

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/codexd/codexd/cmd/internal/corpus"
)

// settleTime lets the daemon finish what follows indexing, such as merging index segments.
const settleTime = 15 * time.Second

// idle measures a daemon that has indexed a great many files and has nothing more to do.
func (b *bench) idle(ctx context.Context) error {
	h, err := b.keptHome(fmt.Sprintf("%dfiles", b.Files), func(g *corpus.Generator) error { return g.FillTiny(b.Files) })
	if err != nil {
		return err
	}
	in, _, err := b.indexAndCheck(ctx, h)
	if err != nil {
		return err
	}
	return in.withSettledDaemon(ctx, func(ctx context.Context, pid int) error {
		if err := sleep(ctx, min(settleTime, b.Idle)); err != nil {
			return err
		}
		before, err := observe(pid, in.data)
		if err != nil {
			return err
		}
		if err := sleep(ctx, b.Idle); err != nil {
			return err
		}
		after, err := observe(pid, in.data)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("Idle daemon, %d files, %v: ", b.Files, b.Idle)
		b.table.atMost(name+"share of a core", 100*float64(after.cpu-before.cpu)/float64(b.Idle), 0.5, "%.2f%%")
		b.table.atMost(name+"anonymous memory", float64(max(before.memory, after.memory))/1e6, 50, "%.0f MB")
		b.table.atMost(name+"files written", float64(changedFiles(before.files, after.files)), 0, "%.0f")
		b.table.atMost(name+"descriptors", float64(max(before.descriptors, after.descriptors)), 300, "%.0f")
		return nil
	})
}

// observation is a daemon's use of the machine at one moment.
type observation struct {
	cpu         time.Duration
	memory      int64
	descriptors int
	files       map[string]fileState
}

func observe(pid int, data string) (o observation, _ error) {
	var errs [4]error
	o.cpu, errs[0] = cpuTime(pid)
	o.memory, errs[1] = anonymousMemory(pid)
	o.descriptors, errs[2] = descriptors(pid)
	o.files, errs[3] = listFiles(data)
	return o, errors.Join(errs[:]...)
}
