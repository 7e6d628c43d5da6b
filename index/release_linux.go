package index

import "golang.org/x/sys/unix"

// ReleasePages stops the parts of the store's file that have been read from
// counting as this process's memory. They stay in the system's cache, and what
// the view has returned stays valid. Call it now and then in a scan of all spans.
func (v *View) ReleasePages() {
	// The mapping is read-only, and cannot move while a transaction is open.
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, v.tx.bolt.DB().Info().Data, uintptr(v.tx.bolt.Size()), unix.MADV_DONTNEED) // only advice
}
