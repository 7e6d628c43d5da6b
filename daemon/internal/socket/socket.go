// Package socket reaches a Unix socket whose path may be longer than the
// system allows an address to be.
package socket

import (
	"net"
	"os"
	"path/filepath"
	"runtime"
)

// maxAddress is within the limit of every system: 104 bytes on macOS.
const maxAddress = 100

// Listen listens at path, for the owner alone, in place of any socket there.
// The caller must hold the lock that makes that one stale.
func Listen(path string) (*net.UnixListener, error) {
	_ = os.Remove(path) // if this mattered, listening fails
	var listener *net.UnixListener
	err := shorten(path, func(address string) (err error) {
		listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: address, Net: "unix"})
		return err
	})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false)
	if err := os.Chmod(path, 0o600); err != nil && runtime.GOOS != "windows" {
		listener.Close()
		return nil, err
	}
	return listener, nil
}

// Dial connects to the socket at path.
func Dial(path string) (conn net.Conn, err error) {
	if _, err := os.Lstat(path); err != nil {
		return nil, err
	}
	err = shorten(path, func(address string) (err error) {
		conn, err = net.Dial("unix", address)
		return err
	})
	return conn, err
}

// shorten calls use with an address for path. A long one is reached through a
// link that lasts only for the call, so the socket itself never leaves its
// private folder.
func shorten(path string, use func(address string) error) error {
	if len(path) <= maxAddress {
		return use(path)
	}
	base := "/tmp" // $TMPDIR can be long too
	if runtime.GOOS == "windows" {
		base = os.TempDir()
	}
	dir, err := os.MkdirTemp(base, "codexd")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	link := filepath.Join(dir, "d")
	if err := os.Symlink(filepath.Dir(path), link); err != nil {
		return err
	}
	return use(filepath.Join(link, filepath.Base(path)))
}
