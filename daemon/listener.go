package daemon

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/codexd/codexd/daemon/internal/socket"
)

// shutdownGrace is how long answers that are being written may take.
const shutdownGrace = time.Second

// A listener serves the socket, and makes it again if it is deleted.
type listener struct {
	server *http.Server
	file   knownFile
	socket net.Listener
	failed chan error
}

func listen(server *http.Server, path string) (*listener, error) {
	l := &listener{server: server, file: knownFile{path: path}, failed: make(chan error, 1)}
	return l, l.open()
}

// open makes a new socket. Connections to an earlier one carry on.
func (l *listener) open() error {
	opened, err := socket.Listen(l.file.path)
	if err != nil {
		return fmt.Errorf("listen on %s: %w", l.file.path, err)
	}
	if l.socket != nil {
		l.socket.Close()
	}
	l.socket, l.file = opened, noteFile(l.file.path)
	go func() {
		if err := l.server.Serve(opened); !errors.Is(err, net.ErrClosed) && !errors.Is(err, http.ErrServerClosed) {
			select {
			case l.failed <- err:
			default:
			}
		}
	}()
	return nil
}

// isLost also covers a socket that was deleted before open could note it.
func (l *listener) isLost() bool { return l.file.info == nil || l.file.isLost() }

func (l *listener) close(ctx context.Context) {
	if !l.isLost() { // otherwise the path may be another daemon's by now
		_ = os.Remove(l.file.path) // a stale one would do no harm
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if l.server.Shutdown(grace) != nil {
		l.server.Close()
	}
}
