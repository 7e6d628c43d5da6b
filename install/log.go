package install

import (
	"bytes"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"

	"gopkg.in/natefinch/lumberjack.v2"
)

// LogPath returns where the daemon of a data folder logs.
func LogPath(dataDir string) string { return filepath.Join(dataDir, "daemon.log") }

// OpenLog returns the daemon's log: a private file of at most 1 MiB, and the
// two before it.
func OpenLog(dataDir string) io.WriteCloser {
	return &lumberjack.Logger{Filename: LogPath(dataDir), MaxSize: 1, MaxBackups: 2}
}

const failureMessage = "cannot run"

// LogFailure records why the daemon gave up, in a text log, where a waiting
// [Service.Start] or [Service.Install] will find it. With nil it does nothing.
func LogFailure(log *slog.Logger, err error) {
	if err != nil {
		log.Error(failureMessage, "err", err)
	}
}

func logSize(dataDir string) int64 {
	info, err := os.Stat(LogPath(dataDir))
	if err != nil {
		return 0
	}
	return info.Size()
}

// failureSince returns what LogFailure recorded past an offset, or "".
func failureSince(dataDir string, offset int64) string {
	log, _ := os.ReadFile(LogPath(dataDir))
	_, rest, _ := bytes.Cut(log[min(offset, int64(len(log))):], []byte(strconv.Quote(failureMessage)+" err="))
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	if reason, err := strconv.Unquote(string(line)); err == nil {
		return reason
	}
	return string(line)
}
