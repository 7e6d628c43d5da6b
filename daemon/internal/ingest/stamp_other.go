//go:build !linux && !darwin

package ingest

import "io/fs"

// inode knows nothing here, which leaves size, modification time and content.
func inode(fs.FileInfo) (identity uint64, changed int64) { return 0, 0 }
