// Package socket, in this form, uses loopback TCP, since Wine has no Unix
// sockets. Any local user could connect to it, so never ship this build.
package socket

import (
	"errors"
	"net"
	"os"
	"path/filepath"

	"github.com/codexd/codexd/daemon/internal/pidfile"
)

// Listen writes the address to path.
func Listen(path string) (net.Listener, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	return listener, os.WriteFile(path, []byte(listener.Addr().String()), 0o600)
}

// Dial refuses the address of a daemon that has ended, as its port may be another program's now.
func Dial(path string) (net.Conn, error) {
	address, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if pidfile.Read(filepath.Join(filepath.Dir(path), "daemon.pid")).PID == 0 {
		return nil, errors.New("no daemon is listening")
	}
	return net.Dial("tcp", string(address))
}
