package daemon

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/codexd/codexd/daemon/internal/pidfile"
	"github.com/codexd/codexd/live"
)

const (
	// probeGrace outlasts a [Config.HasDaemon], which holds the lock for a moment.
	probeGrace = 100 * time.Millisecond
	// fileCheckInterval is how often the daemon checks that its own files are still there.
	fileCheckInterval = time.Second
)

// Run is the daemon. It follows the homes and answers on the socket until ctx
// ends, and returns once all that it started has stopped.
func Run(ctx context.Context, config Config, log *slog.Logger) error {
	return runWithRoutes(ctx, config, log, endpoints())
}

func runWithRoutes(ctx context.Context, config Config, log *slog.Logger, routes []endpoint) (err error) {
	if err := config.MakeDataDir(); err != nil {
		return err
	}
	daemonLock, storeLock := flock.New(config.path(daemonLockName)), flock.New(config.path(storeLockName))
	probing, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeGrace)
	defer cancel()
	if _, err := daemonLock.TryLockContext(probing, lockPause); errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("another daemon is already running for %s; `codexd status` shows it", config.DataDir)
	} else if err != nil {
		return fmt.Errorf("lock the data folder: %w", err)
	}
	defer daemonLock.Close()
	defer pidfile.Create(config.path(daemonPIDName)).Remove()
	slow := time.AfterFunc(noticeAfter, func() {
		log.Warn("waiting for another codexd, which is using the store", "pid", pidfile.Read(config.path(storePIDName)).PID)
	})
	_, err = storeLock.TryLockContext(ctx, lockPause)
	if slow.Stop(); ctx.Err() != nil {
		return nil
	} else if err != nil {
		return fmt.Errorf("lock the store: %w", err)
	}
	defer storeLock.Close()

	s := newService(config, log)
	defer s.pidFile.Remove()
	s.chores, s.locks = make(chan chore, 1), []knownFile{noteFile(daemonLock.Path()), noteFile(storeLock.Path())}
	if err := s.start(); err != nil {
		return err
	}
	defer func() {
		defer s.pidFile.Beat()()
		err = errors.Join(err, s.close(context.WithoutCancel(ctx)), s.alerts.Close())
		s.removeLeftovers()
	}()
	return s.serve(ctx, routes)
}

// start opens a daemon's alerts and store.
func (s *service) start() (err error) {
	defer s.pidFile.Beat()()
	if s.alerts, err = live.Open(s.config.DataDir, s.config.Alerts, s.log); err != nil {
		return err
	}
	if err = s.open(); err != nil {
		s.alerts.Close()
	}
	return err
}

// serve answers on the socket, until ctx ends or the data folder is taken away.
func (s *service) serve(ctx context.Context, routes []endpoint) error {
	listener, err := listen(s.newServer(ctx, routes), s.config.path(socketName))
	if err != nil {
		return err
	}
	s.log.Info("started", "version", Version(), "pid", os.Getpid(), "homes", s.config.Homes, "data", s.config.DataDir)
	defer s.log.Info("stopped")

	var maintenance sync.WaitGroup
	defer maintenance.Wait()
	defer listener.close(ctx)
	running, stop := context.WithCancel(ctx)
	defer stop()
	maintenance.Go(func() { s.doChores(running) })

	alertsFile := noteFile(s.config.path(live.FileName))
	for ticker := time.Tick(fileCheckInterval); ; {
		select {
		case <-ctx.Done():
			return nil
		case err := <-listener.failed:
			return err
		case <-ticker:
		}
		if s.hasLostFolder() {
			return fmt.Errorf("the data folder %s, or a lock file in it, was deleted or moved", s.config.DataDir)
		}
		if listener.isLost() {
			s.log.Warn("the socket was deleted; making it again")
			if err := listener.open(); err != nil {
				return err
			}
		}
		if _, err := os.Stat(alertsFile.path); alertsFile.info != nil && errors.Is(err, os.ErrNotExist) {
			s.announce("%s was deleted while the daemon had it open, so the alerts so far will be gone once the daemon stops", alertsFile.path)
			alertsFile.info = nil
		}
		if s.mu.TryRLock() { // otherwise maintenance is under way, and saves the store itself
			if s.heldStore != nil && s.heldStore.isLost() {
				requestChore(s.chores, chore{storeLost: true})
			}
			s.mu.RUnlock()
		}
	}
}
