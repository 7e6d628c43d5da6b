package install

import (
	"errors"
	"fmt"

	"github.com/kardianos/service"
	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

const (
	runKey     = `Software\Microsoft\Windows\CurrentVersion\Run`
	serviceKey = `SYSTEM\CurrentControlSet\Services\` + name
	// maxEntry is the longest command that Windows runs from the Run key.
	maxEntry = 260
)

// platformManager prefers a real service once there is one.
func platformManager(s Service) manager {
	if s.System || (systemManager{}).installed() != "" {
		return systemManager{}
	}
	return logonManager{}
}

// removeSuperseded removes the logon entry once a real service has taken its
// place. Left there, it would start a daemon again after an uninstall.
func removeSuperseded(m manager) error {
	logon := logonManager{}
	if _, system := m.(systemManager); !system || logon.installed() == "" {
		return nil
	}
	if err := logon.remove(); err != nil {
		return fmt.Errorf("remove the %s: %w", logon.kind(), err)
	}
	return nil
}

func readValue(root registry.Key, path, value string) string {
	key, err := registry.OpenKey(root, path, registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	defer key.Close()
	text, _, _ := key.GetStringValue(value)
	return text
}

func withRunKey(change func(registry.Key) error) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return change(key)
}

// logonManager is the user's Run key. It starts the daemon and does no more.
type logonManager struct{}

func (logonManager) kind() string             { return "Windows logon entry" }
func (logonManager) location() string         { return `HKEY_CURRENT_USER\` + runKey + `\` + name }
func (logonManager) reachable() bool          { return true }
func (logonManager) render(s Service) string  { return logonEntry(s) }
func (logonManager) quote(word string) string { return windowsQuote(word) }
func (logonManager) installed() string        { return readValue(registry.CURRENT_USER, runKey, name) }
func (logonManager) start(s Service) error    { return detach(s) }
func (logonManager) stop() error              { return nil }

func (logonManager) add(definition string) error {
	if n := len([]rune(definition)); n > maxEntry {
		return fmt.Errorf("its command has %d characters, and Windows runs at most %d; use shorter paths, or --system", n, maxEntry)
	}
	return withRunKey(func(key registry.Key) error { return key.SetStringValue(name, definition) })
}

func (logonManager) remove() error {
	return withRunKey(func(key registry.Key) error { return key.DeleteValue(name) })
}

// systemManager is the service control manager.
type systemManager struct{}

func (systemManager) kind() string             { return "Windows service" }
func (systemManager) location() string         { return `HKEY_LOCAL_MACHINE\` + serviceKey }
func (systemManager) reachable() bool          { return true }
func (systemManager) render(s Service) string  { return windowsService(s) }
func (systemManager) quote(word string) string { return windowsQuote(word) }
func (m systemManager) start(Service) error    { return m.control("start", &service.Config{}) }
func (m systemManager) remove() error          { return m.control("uninstall", &service.Config{}) }

func (systemManager) installed() string {
	words, err := windows.DecomposeCommandLine(readValue(registry.LOCAL_MACHINE, serviceKey, "ImagePath"))
	if err != nil || len(words) == 0 {
		return ""
	}
	return windowsService(Service{Executable: words[0], Arguments: words[1:]})
}

func (m systemManager) add(definition string) error {
	words, err := windows.DecomposeCommandLine(definition)
	if err != nil {
		return err
	}
	return m.control("install", &service.Config{
		Description: description, Executable: words[0], Arguments: words[1:],
		Option: service.KeyValue{service.OnFailure: service.OnFailureRestart, service.OnFailureDelayDuration: "2s"},
	})
}

func (m systemManager) stop() error {
	s, err := service.New(nil, &service.Config{Name: name})
	if err != nil {
		return err
	}
	if status, _ := s.Status(); status != service.StatusRunning {
		return nil
	}
	return m.control("stop", &service.Config{})
}

func (systemManager) control(action string, config *service.Config) error {
	if !windows.GetCurrentProcessToken().IsElevated() {
		return errors.New("a Windows service is managed from a terminal that runs as administrator")
	}
	config.Name = name
	s, err := service.New(nil, config)
	if err != nil {
		return err
	}
	return service.Control(s, action)
}
