package install

import (
	"fmt"
	"html"
)

// launchdAgent returns the property list. Its ProcessType is left standard:
// that of a background job lets macOS delay timers and reads at will.
func launchdAgent(s Service) string {
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key>
	%s
	<key>ProgramArguments</key>
	<array>
		%s
	</array>
	<key>RunAtLoad</key>
	<true/>
	<key>KeepAlive</key>
	<true/>
	<key>ThrottleInterval</key>
	<integer>2</integer>
	<key>Nice</key>
	<integer>%d</integer>
	<key>LowPriorityIO</key>
	<true/>
	<key>Umask</key>
	<integer>63</integer>
</dict>
</plist>
`, launchdQuote(name), commandLine(s, launchdQuote, "\n\t\t"), niceness)
}

func launchdQuote(word string) string { return "<string>" + html.EscapeString(word) + "</string>" }
