package pidfile

import (
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// lockedByte lies past the text, since a lock on Windows keeps readers out.
const lockedByte = 1 << 10

func lock(file *os.File, flags uint32) error {
	return windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, &windows.Overlapped{Offset: lockedByte})
}

// claim takes a lock that ends with this process, and so proves the text current.
func claim(file *os.File) {
	_ = lock(file, windows.LOCKFILE_EXCLUSIVE_LOCK|windows.LOCKFILE_FAIL_IMMEDIATELY)
}

func claimant(file *os.File, written int) (pid int, held bool) {
	return written, lock(file, windows.LOCKFILE_FAIL_IMMEDIATELY) != nil
}

func cpuTime() time.Duration {
	var created, ended, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &ended, &kernel, &user) // it cannot fail for this process
	ticks := func(t windows.Filetime) int64 { return int64(t.HighDateTime)<<32 | int64(t.LowDateTime) }
	return time.Duration(ticks(kernel)+ticks(user)) * 100
}
