//go:build e2e && linux

package livetest

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"
)

// notifications stands in for a desktop's notification server.
type notifications chan string

func (n notifications) Notify(app string, _ uint32, _, summary, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	n <- app + "\n" + summary + "\n" + body
	return 1, nil
}

func TestANotificationReachesTheDesktop(t *testing.T) {
	w := newWorld(t)
	address := "unix:path=" + filepath.Join(w.user, "bus")
	w.env = append(w.env, "DBUS_SESSION_BUS_ADDRESS="+address)
	w.configure("# the desktop is on by default")
	w.expect(false, "no desktop took the notification", "alerts", "test")

	w.background(exec.Command("dbus-daemon", "--session", "--nofork", "--address", address))
	var bus *dbus.Conn
	w.eventually("the bus", func() bool {
		bus, _ = dbus.Connect(address)
		return bus != nil
	})
	defer bus.Close()
	const name = "org.freedesktop.Notifications"
	shown := make(notifications, 8)
	w.check(bus.Export(shown, "/org/freedesktop/Notifications", name))
	_, err := bus.RequestName(name, 0)
	w.check(err)

	expect := func(parts ...string) {
		w.eventually("a notification", func() bool { return len(shown) > 0 })
		got := <-shown
		t.Log(got)
		for _, part := range parts {
			if !strings.Contains(got, part) {
				t.Errorf("it lacks %q", part)
			}
		}
	}
	w.expect(true, "sent", "alerts", "test")
	expect("This is a test")
	w.expect(true, "", "start")
	w.session(1).run(4, "sort <b>", 2)
	expect("codexd\nCodex: Tool calls keep failing", "4 of the last 4", "sort &lt;b&gt;", "/src/shop")
}
