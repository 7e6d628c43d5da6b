package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/codexd/codexd/cmd/internal/corpus"
)

const (
	writingSessions = 20
	// Each writing session gains a whole turn this often, far faster than a model works.
	turnInterval = 2 * time.Second
)

// latencies are the delays from an append to its effects, one of each per probe.
type latencies struct{ searchable, alert []time.Duration }

func (b *bench) addLatencies(when string, l latencies) {
	suffix := fmt.Sprintf(", %s (p95 of %d)", when, len(l.alert))
	b.table.timed("Append to searchable"+suffix, percentile(l.searchable, 95), 1)
	b.table.timed("Append to alert"+suffix, percentile(l.alert, 95), 1)
}

// live measures latency beside a finished index.
func (b *bench) live(ctx context.Context) error {
	return b.settledLatency(ctx, "20 sessions writing", b.fresh(b.home.dir), nil)
}

// bigFile measures latency at the end of one file as large as the whole home.
func (b *bench) bigFile(ctx context.Context) error {
	dir := b.newFolder()
	defer os.RemoveAll(dir)
	g := corpus.New(dir, b.Seed)
	session, err := g.FillOne(b.Megabytes * 1e6)
	if err != nil {
		return err
	}
	in, _, err := b.indexAndCheck(ctx, home{dir, g.Truth()})
	if err != nil {
		return err
	}
	session.Follow(time.Now)
	return b.settledLatency(ctx, fmt.Sprintf("at the end of a %d MB file", b.Megabytes), in, session)
}

func (b *bench) settledLatency(ctx context.Context, when string, in instance, target *corpus.Session) error {
	s, err := b.newStage(in, target)
	if err != nil {
		return err
	}
	var l latencies
	err = s.in.withSettledDaemon(ctx, func(ctx context.Context, _ int) error {
		return s.measure(ctx, &l, func() (bool, error) { return len(l.alert) < b.Samples, nil })
	})
	if err == nil {
		b.addLatencies(when, l)
	}
	return err
}

// backfill measures latency while a daemon indexes the home from nothing. That is soon over, so it
// is started afresh until there are enough samples.
func (b *bench) backfill(ctx context.Context) error {
	const maxRounds = 15
	var l latencies
	for round := 0; round < maxRounds && len(l.alert) < b.Samples; round++ {
		s, err := b.newStage(b.fresh(b.home.dir), nil)
		if err != nil {
			return err
		}
		// Asked before each probe, not after it, so that one held up until the end still counts.
		// The writing sessions alone never leave as much as a twentieth of the home pending.
		backfilling := func() (bool, error) {
			status, err := s.in.status(ctx)
			return status.PendingBytes > b.home.truth.Bytes/20, err
		}
		err = s.in.withDaemon(ctx, func(ctx context.Context, _ int) error { return s.measure(ctx, &l, backfilling) })
		if err := errors.Join(err, os.RemoveAll(s.in.data)); err != nil {
			return err
		}
	}
	if len(l.alert) == 0 {
		return errors.New("each backfill was over before a first alert arrived; try a larger -mb")
	}
	b.addLatencies("during a backfill", l)
	return nil
}

// stage is a home of sessions being written, which an instance watches beside its others.
type stage struct {
	in             instance
	writers        []*corpus.Session
	warmUp, target *corpus.Session
}

// newStage adds such a home to in. Probes append to target, or to a new session if it is nil.
func (b *bench) newStage(in instance, target *corpus.Session) (*stage, error) {
	dir := b.newFolder()
	in.homes = append([]string{dir}, in.homes...)
	// Two generators, because the writers and the probes run at once.
	load, probes := corpus.New(dir, b.Seed+1), corpus.New(dir, b.Seed+2)
	s := &stage{in: in, warmUp: probes.Live(), target: target}
	if target == nil {
		s.target = probes.Live()
	}
	err := errors.Join(s.warmUp.Flush(), s.target.Flush())
	for range writingSessions {
		w := load.Live()
		s.writers = append(s.writers, w)
		err = errors.Join(err, w.Flush())
	}
	return s, err
}

// measure adds probes to l for as long as more says, with the stage's sessions writing.
func (s *stage) measure(ctx context.Context, l *latencies, more func() (bool, error)) error {
	tasks, ctx := errgroup.WithContext(ctx)
	background, finish := context.WithCancel(ctx)
	p := &prober{in: s.in, alerts: make(chan string, 1024)}
	tasks.Go(func() error { return s.write(background) })
	tasks.Go(func() error { return p.follow(background) })
	tasks.Go(func() error {
		defer finish()
		if err := p.connect(ctx, s.warmUp); err != nil {
			return err
		}
		for {
			if ok, err := more(); !ok || err != nil {
				return err
			}
			if err := p.probe(ctx, s.target, l); err != nil {
				return err
			}
		}
	})
	return tasks.Wait()
}

// write has the writers take turns until ctx ends.
func (s *stage) write(ctx context.Context) error {
	for i := 0; sleep(ctx, turnInterval/writingSessions) == nil; i++ {
		w := s.writers[i%len(s.writers)]
		w.Turn()
		if err := w.Flush(); err != nil {
			return err
		}
	}
	return nil
}
