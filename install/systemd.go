package install

import (
	"fmt"
	"strconv"
	"strings"
)

// niceness is the daemon's CPU priority on Unix.
const niceness = 10

// systemdUnit returns the user unit. kardianos/service's own names a target
// that a user's manager never reaches, and does not quote paths.
func systemdUnit(s Service) string {
	// systemd expands variables in arguments, but not in the executable's path.
	command := commandLine(s, systemdQuote, " ")
	command = strings.ReplaceAll(systemdQuote(s.Executable), "$$", "$") + strings.TrimPrefix(command, systemdQuote(s.Executable))
	return fmt.Sprintf(`[Unit]
Description=%s
StartLimitIntervalSec=60
StartLimitBurst=20

[Service]
ExecStart=%s
Restart=always
RestartSec=2
Nice=%d
IOSchedulingClass=best-effort
IOSchedulingPriority=7
UMask=0077

[Install]
WantedBy=default.target
`, description, command, niceness)
}

// systemdQuote returns one word of ExecStart. Go's escapes are systemd's too.
func systemdQuote(word string) string {
	return strings.NewReplacer("%", "%%", "$", "$$").Replace(strconv.Quote(word))
}

func commandLine(s Service, quote func(string) string, separator string) string {
	words := []string{quote(s.Executable)}
	for _, argument := range s.Arguments {
		words = append(words, quote(argument))
	}
	return strings.Join(words, separator)
}
