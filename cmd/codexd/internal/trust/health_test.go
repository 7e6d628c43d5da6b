//go:build unix

package trust

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestFileCutOffByACrashIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	path := w.thread("walrus").Path(w.home)
	w.write(path, append(w.read(path), `{"timestamp":"20`...))
	for age, says := range map[time.Duration]string{-time.Hour: "line feed", time.Hour: "as after a crash"} {
		w.must(os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
		if o := w.run("sync"); strings.Count(o.stdout, "\n") != 1 {
			t.Errorf("sync says more than that it is done:\n%s", o.stdout)
		}
		w.says(w.run("status").stdout, says)
		w.says(w.run("doctor").stdout, says)
	}
	w.healthy()
}

func TestDoctorReportsFailingNotifications(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		shell string
		code  int
	}{"on a server": {"", 0}, "on a desktop": {"export WAYLAND_DISPLAY=none", 1}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			if runtime.GOOS != "linux" {
				t.Skip("notifications cannot be made to fail here")
			}
			w.shell = test.shell
			thread := w.thread("walrus")
			w.daemon()
			w.fail(thread, "heron")
			var o outcome
			w.eventually("doctor to notice", func() bool {
				o = w.run("doctor")
				return strings.Contains(o.stdout, "desktop notifications are failing")
			})
			if o.code != test.code {
				t.Errorf("exit code %d, want %d:\n%s", o.code, test.code, o.stdout)
			}
		})
	}
}
