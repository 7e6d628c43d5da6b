// Package web serves the history to a browser, and writes a session as one HTML
// file. It is a front end over [daemon.Client]: it chooses, ranks and counts
// nothing itself, and holds no store between requests.
package web

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/codexd/codexd/daemon"
)

const loopback = "127.0.0.1"

// A Server listens on loopback for one person's browser.
type Server struct {
	listener net.Listener
	guard    *guard
	client   daemon.Client
	findings findingsCache
}

// Listen opens a port, or any free one for 0.
func Listen(client daemon.Client, port int) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(loopback, strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another --port, or leave it out", err)
	}
	_, opened, err := net.SplitHostPort(listener.Addr().String())
	return &Server{listener: listener, guard: newGuard(opened), client: client}, err
}

// URL returns the address to open. It holds this run's secret.
func (s *Server) URL() string { return s.guard.address(s.guard.secret) }

// LaunchURL returns an address that works once, to start a browser with.
func (s *Server) LaunchURL() string { return s.guard.address(s.guard.launchSecret) }

// Serve answers requests until ctx ends, and returns once those under way have ended.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler:           s.guard.protect(s.routes()),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       time.Minute,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close() // Browsers open connections that they never use.
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, handle := range map[string]func(*visit) error{
		"/{$}":               searchPage,
		"/session/{id}":      sessionPage,
		"/session/{id}/part": sessionPart,
		"/session/{id}/call": callPage,
		"/live":              livePage,
		"/live/update":       liveUpdate,
		"/live/waiting":      waitingCount,
		"/usage":             usagePage,
		"/":                  func(*visit) error { return errNoPage },
	} {
		mux.Handle("GET "+pattern, s.handler(handle))
	}
	mux.HandleFunc("GET /assets/{name}", serveAsset)
	return mux
}
