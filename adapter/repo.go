package adapter

import (
	"net/url"
	"strings"
)

// RepoName spells the web and SSH forms of a git remote alike, as
// host/owner/name. A login and a port are left out. A remote that is a folder
// is returned as it is.
func RepoName(remote string) string {
	host, path := "", ""
	if parsed, err := url.Parse(remote); err == nil && parsed.Host != "" {
		host, path = parsed.Hostname(), parsed.Path
	} else {
		address := remote
		if _, rest, found := strings.Cut(remote, "://"); found {
			address = rest
		}
		address = address[strings.IndexByte(address, '@')+1:]
		end := strings.IndexAny(address, ":/")
		if end < 2 || address[0] == '.' { // a folder, with or without a drive letter, or a bare name
			return remote
		}
		host, path = address[:end], address[end+1:]
	}
	return strings.TrimSuffix(strings.ToLower(host)+"/"+strings.TrimSuffix(strings.Trim(path, "/"), ".git"), "/")
}
