package daemon

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/goccy/go-json"

	"github.com/codexd/codexd/index"
)

const (
	// A stream with no daemon looks for changes after a pause between these two.
	// The longer a look takes, the longer the pause, so that the store is mostly free.
	shortestPollPause = 400 * time.Millisecond
	longestPollPause  = 3 * time.Second
	pollPauseFactor   = 4
	// burstPause lets a burst of commits wake a daemon's stream once.
	burstPause = 100 * time.Millisecond
)

// A stream is a route with many answers: the parts of a large result, or changes
// as they happen. On the socket, each answer is one line.
type stream[In, Out any] struct {
	path string
	// run sends the answers. It has the store only inside [streamCall.use], and
	// must call send outside that, so that a slow reader holds up nobody. It
	// returns the errors of both unchanged. Returning nil ends the stream.
	run func(s *streamCall, in In, send func(Out) error) error
	// resume, if set, returns the request that continues after an answer. When a
	// daemon starts or stops in mid-stream, run is called again with it.
	// Otherwise it is called again with the first request.
	resume func(in In, last Out) In
	// needsDaemon, if set, is the notice to give while waiting for a daemon.
	// Otherwise the client runs the stream itself when there is none.
	needsDaemon string
}

// A streamCall is one stream being answered.
type streamCall struct {
	ctx   context.Context
	scope index.Scope
	// One of these is set: the daemon's service, or the client that has no daemon.
	service *service
	client  *Client

	changed  <-chan struct{}  // closed by the first commit after the last use
	closed   <-chan struct{}  // closed when the engine of the last use stops
	lookTook [2]time.Duration // the last two uses with no daemon
	seen     []string         // every notice so far
	notices  []string         // those that are still to be sent
}

// use catches up as far as needed, and calls fn with the store. With no daemon,
// it waits for its turn at the store and lets go of it before returning. fn is
// called again if it meets damage.
func (s *streamCall) use(needs freshness, fn func(*call) error) error {
	step := route[struct{}, struct{}]{needs: needs, polled: true, handle: func(c *call, _ struct{}) (struct{}, error) {
		s.changed, s.closed = c.store.Changed(), c.engine.ctx.Done()
		return struct{}{}, fn(c)
	}}
	if s.client != nil {
		began := time.Now()
		_, notices, err := step.askHere(s.ctx, s.client, struct{}{})
		s.lookTook = [2]time.Duration{s.lookTook[1], time.Since(began)}
		s.notify(notices...)
		return err
	}
	c := s.service.newCall(s.ctx, s.scope)
	_, err := step.serve(c, struct{}{})
	s.notify(c.notices...)
	return err
}

// notify adds notices to the next answer, leaving out those given before.
func (s *streamCall) notify(notices ...string) {
	for _, notice := range notices {
		if !slices.Contains(s.seen, notice) {
			s.seen, s.notices = append(s.seen, notice), append(s.notices, notice)
		}
	}
}

func (s *streamCall) takeNotices() (notices []string) {
	notices, s.notices = s.notices, nil
	return notices
}

// wait returns when the store may have changed since the last use, or after
// limit if that is not 0. It fails once the stream has lost its reader.
func (s *streamCall) wait(limit time.Duration) error {
	if s.client != nil {
		usual := min(s.lookTook[0], s.lookTook[1]) // one long look may have read a backlog
		sleep(s.ctx, min(max(shortestPollPause, pollPauseFactor*usual), longestPollPause))
		return s.ctx.Err()
	}
	var timeout <-chan time.Time
	if limit > 0 {
		timeout = time.After(limit)
	}
	sleep(s.ctx, burstPause)
	select {
	case <-s.ctx.Done():
	case <-s.changed:
	case <-s.closed:
	case <-timeout:
	}
	return s.ctx.Err()
}

// streamOfChanges returns a stream that sends a route's answer, and sends it
// again whenever it differs. It asks after every commit and, for an answer that
// also depends on the clock, at least as often as every, unless that is 0.
func streamOfChanges[In, Out any](path string, r route[In, Out], every time.Duration) stream[In, Out] {
	return stream[In, Out]{path: path, run: func(s *streamCall, in In, send func(Out) error) error {
		for sent := []byte(nil); ; {
			var out Out
			if err := s.use(r.needs, func(c *call) (err error) {
				out, err = r.handle(c, in)
				return err
			}); err != nil {
				return err
			}
			encoded, err := json.Marshal(out)
			if err == nil && (!bytes.Equal(encoded, sent) || len(s.notices) > 0) {
				sent, err = encoded, send(out)
			}
			if err == nil {
				err = s.wait(every)
			}
			if err != nil {
				return err
			}
		}
	}}
}

func (r stream[In, Out]) serve(s *streamCall, in In, send func(Out) error) error {
	if err := validate(in); err != nil {
		return err
	}
	return r.run(s, in, send)
}

func (r stream[In, Out]) register(mux *http.ServeMux, s *service) {
	mux.HandleFunc("POST "+r.path, func(w http.ResponseWriter, message *http.Request) {
		asked, ok := readRequest[In](w, message)
		if !ok {
			return
		}
		c, started := &streamCall{ctx: message.Context(), scope: asked.Scope, service: s}, false
		err := recoverBug(s.log, func() error {
			return r.serve(c, asked.Body, func(out Out) error {
				started = true
				if err := json.NewEncoder(w).Encode(response[Out]{Body: out, Notices: c.takeNotices()}); err != nil {
					return err
				}
				return http.NewResponseController(w).Flush()
			})
		})
		if c.ctx.Err() != nil || errors.Is(err, errHungUp) {
			return // with no last line, the client knows to ask again
		}
		if err != nil && !started {
			w.WriteHeader(http.StatusUnprocessableEntity)
		}
		last := newResponse[*struct{}](nil, c.takeNotices(), err)
		last.Done = true
		_ = json.NewEncoder(w).Encode(last) // the client may be gone
	})
}
