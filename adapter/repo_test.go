package adapter

import "testing"

func TestRepoName(t *testing.T) {
	for remote, want := range map[string]string{
		"https://github.com/Acme/api.git":         "github.com/Acme/api",
		"https://me:token@GitHub.com/acme/api/":   "github.com/acme/api",
		"git@github.com:acme/api.git":             "github.com/acme/api",
		"git@github.com:/acme/api":                "github.com/acme/api",
		"github.com:acme/api":                     "github.com/acme/api",
		"ssh://git@github.com:acme/api":           "github.com/acme/api",
		"ssh://git@example.com:2222/team/a/b.git": "example.com/team/a/b",
		"/srv/git/api.git":                        "/srv/git/api.git",
		"../api":                                  "../api",
		`C:\git\api`:                              `C:\git\api`,
		"":                                        "",
	} {
		if got := RepoName(remote); got != want {
			t.Errorf("RepoName(%q) = %q, want %q", remote, got, want)
		}
	}
}
