//go:build unix

package daemon

import (
	"sync"
	"syscall"
)

// unmaskOwner keeps the umask from taking the owner's rights to what bbolt and
// bleve create. What it denies to others stays denied.
var unmaskOwner = sync.OnceFunc(func() { syscall.Umask(syscall.Umask(0o077) &^ 0o700) })
