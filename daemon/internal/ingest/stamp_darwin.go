package ingest

import (
	"io/fs"
	"syscall"
)

func inode(info fs.FileInfo) (identity uint64, changed int64) {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ino, stat.Ctimespec.Nano()
}
