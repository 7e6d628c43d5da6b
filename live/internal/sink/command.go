package sink

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"time"
)

// Command returns a sink that runs a program, with no shell, and writes the
// alert to its standard input as one line. Exit status 0 accepts it. The
// program's output is discarded, since it may repeat session text.
func Command(argv []string) Sink {
	return func(ctx context.Context, m Message) error {
		cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
		cmd.Stdin = bytes.NewReader(fmt.Appendf(nil, "%s\n", m.JSON))
		cmd.WaitDelay = time.Second
		if err := cmd.Start(); err != nil {
			return err
		}
		if err := cmd.Wait(); err != nil {
			return fmt.Errorf("%s: %w", argv[0], cmp.Or(ctx.Err(), err))
		}
		return nil
	}
}
