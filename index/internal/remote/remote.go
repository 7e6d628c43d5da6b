// Package remote tells when two git remotes are one repository.
package remote

import (
	"net/url"
	"strings"
)

// Path spells the web and SSH forms of a remote alike, as /host/owner/name/.
// A port is left out, since each protocol has its own.
func Path(remote string) string {
	if parsed, err := url.Parse(remote); err == nil && parsed.Host != "" {
		remote = parsed.Hostname() + parsed.Path
	} else if _, rest, found := strings.Cut(remote, "://"); found {
		remote = rest
	}
	remote = strings.ToLower(strings.ReplaceAll(remote[strings.IndexByte(remote, '@')+1:], ":", "/"))
	return "/" + strings.TrimSuffix(strings.Trim(strings.ReplaceAll(remote, "//", "/"), "/"), ".git") + "/"
}
