//go:build unix

package pidfile

import (
	"os"
	"syscall"
	"time"
)

// claim takes a record lock, whose owner the kernel will name to anyone. Unlike
// the file's text, that can never be a dead process's id that was given out again.
func claim(file *os.File) {
	_ = syscall.FcntlFlock(file.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_WRLCK})
}

func claimant(file *os.File, _ int) (pid int, held bool) {
	lock := syscall.Flock_t{Type: syscall.F_RDLCK}
	if err := syscall.FcntlFlock(file.Fd(), syscall.F_GETLK, &lock); err != nil || lock.Type == syscall.F_UNLCK {
		return 0, false
	}
	return max(0, int(lock.Pid)), true
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
