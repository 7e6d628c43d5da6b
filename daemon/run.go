package daemon

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/gofrs/flock"

	"github.com/codexd/codexd/daemon/internal/socket"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/live"
)

const (
	// shutdownGrace is how long answers that are being written may take.
	shutdownGrace = time.Second
	// probeGrace outlasts a [Config.HasDaemon], which holds the lock for a moment.
	probeGrace = 100 * time.Millisecond
)

// Run is the daemon. It follows the homes and answers on the socket until ctx
// ends, and returns once all that it started has stopped.
func Run(ctx context.Context, config Config, log *slog.Logger) (err error) {
	if err := config.MakeDataDir(); err != nil {
		return err
	}
	alone, turn := flock.New(config.path(daemonLockName)), flock.New(config.path(storeLockName))
	probing, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeGrace)
	defer cancel()
	if _, err := alone.TryLockContext(probing, turnPause); errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("another daemon is already running for %s; `codexd status` shows it", config.DataDir)
	} else if err != nil {
		return fmt.Errorf("lock the data folder: %w", err)
	}
	defer alone.Close()
	if _, err := turn.TryLockContext(ctx, turnPause); ctx.Err() != nil {
		return nil
	} else if err != nil {
		return fmt.Errorf("lock the store: %w", err)
	}
	defer turn.Close()

	alerts, err := live.Open(config.DataDir, config.Alerts, log)
	if err != nil {
		return err
	}
	defer alerts.Close()

	s := newService(config, log)
	s.chores, s.alerts = make(chan chore, 1), alerts
	if err := s.open(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.close(context.WithoutCancel(ctx))) }()
	return s.listen(ctx)
}

func (s *service) listen(ctx context.Context) error {
	path := s.config.path(socketName)
	listener, err := socket.Listen(path)
	if err != nil {
		return fmt.Errorf("listen on %s: %w", path, err)
	}
	server := s.newServer(ctx)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	s.log.Info("started", "version", Version(), "pid", os.Getpid(), "homes", s.config.Homes, "data", s.config.DataDir)
	defer s.log.Info("stopped")

	for err == nil && ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case err = <-failed:
		case c := <-s.chores:
			s.do(ctx, c)
		}
	}
	_ = os.Remove(path) // a stale one would do no harm
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		server.Close()
	}
	return err
}

func (s *service) do(ctx context.Context, c chore) {
	var err error
	if c.damage != nil {
		err = s.mend(ctx, c.engine, c.damage)
	} else {
		// A sync sees to deleted sessions, once it knows that they are gone.
		_, err = syncRoute.serve(s.newCall(ctx, index.Scope{}), struct{}{})
	}
	if err != nil && ctx.Err() == nil {
		s.log.Error("maintenance failed", "err", err)
		sleep(ctx, retryPause)
	}
}
