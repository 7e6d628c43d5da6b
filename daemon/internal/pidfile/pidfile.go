// Package pidfile tells other processes who holds a lock, and whether it is
// getting anywhere. It needs no socket, and no help from a process that hangs.
package pidfile

import (
	"io"
	"os"
	"strconv"
	"strings"
	"time"
)

const (
	beatInterval = time.Second
	// Progress is this much CPU time within this many intervals, which is 1% of a
	// core. An idle daemon uses less, and one on an overloaded machine gets more.
	workPerBeat   = 40 * time.Millisecond
	workIntervals = 4
)

// A File names this process until it is removed.
type File struct {
	path string
	file *os.File // nil if it could not be made
}

// Create writes this process's id to path. The caller must hold the lock that
// the file is about. A failure, as on a full disk, only leaves the holder unknown.
func Create(path string) *File {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return &File{path: path}
	}
	_, _ = file.WriteString(strconv.Itoa(os.Getpid()) + "\n")
	claim(file)
	return &File{path, file}
}

// Remove deletes the file, unless another has taken its place.
func (f *File) Remove() {
	if f.file == nil {
		return
	}
	ours, _ := f.file.Stat()
	there, _ := os.Stat(f.path)
	same := os.SameFile(ours, there) // false if either is missing
	f.file.Close()
	if same {
		_ = os.Remove(f.path)
	}
}

// Beat touches the file about once a second for as long as this process does
// real work, until stop is called. Work that ends within a second writes nothing.
func (f *File) Beat() (stop func()) {
	stopped := make(chan struct{})
	go func() {
		samples := []time.Duration{cpuTime()} // since the last beat, oldest first
		for ticker := time.Tick(beatInterval); ; {
			select {
			case <-stopped:
				return
			case now := <-ticker:
				used := cpuTime()
				if used-samples[0] >= workPerBeat {
					samples = nil
					_ = os.Chtimes(f.path, now, now)
				} else if len(samples) == workIntervals {
					samples = samples[1:]
				}
				samples = append(samples, used)
			}
		}
	}()
	return func() { close(stopped) }
}

// A Holder is what a pid file says.
type Holder struct {
	// PID is the id that the holder wrote, or 0 if no running process holds the file.
	PID int
	// LocalPID is its id for this process, and so safe to signal. It is 0 if the
	// holder cannot be seen from here, as from inside a container.
	LocalPID int
	// Abandoned is true if the last holder ended without removing the file.
	Abandoned bool
	LastBeat  time.Time
}

// Read returns the zero Holder if there is no file.
func Read(path string) Holder {
	file, err := os.Open(path)
	if err != nil {
		return Holder{}
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Holder{}
	}
	text, _ := io.ReadAll(io.LimitReader(file, 32))
	written, _ := strconv.Atoi(strings.TrimSpace(string(text))) // 0 if the disk was full
	local, held := claimant(file, written)
	if !held {
		return Holder{Abandoned: true}
	}
	return Holder{PID: written, LocalPID: local, LastBeat: info.ModTime()}
}
