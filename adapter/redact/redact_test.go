package redact_test

import (
	"strings"
	"testing"

	"github.com/codexd/codexd/adapter/redact"
)

// Keys are put together here so that secret scanners pass over this file.
var (
	random  = strings.Repeat("aB3dE6gH9", 4)
	keyLine = strings.Repeat("MIIEvQ+/", 8)
	begin   = "-----BEGIN RSA " + "PRIVATE KEY-----"
	end     = "-----END RSA " + "PRIVATE KEY-----"
)

func TestSecretsAreMasked(t *testing.T) {
	for _, c := range []struct{ before, secret, after string }{
		{"use ", "sk-proj-" + random, " here"},
		{`line\n`, "sk-ant-api03-" + random, `\n`},
		{"", "ghp_" + random, ""},
		{"", "github_pat_" + random, "."},
		{"", "glpat-" + random, ""},
		{"", "xoxb-1234-" + random, ""},
		{"", "sk_live_" + random, ""},
		{"", "hf_" + random, ""},
		{"", "AIza" + random, ""},
		{"id ", "AKIA" + strings.Repeat("Q7", 8), ","},
		{"jwt ", "eyJ" + random + ".eyJ" + random + "." + random, " ok"},
		{"https://hooks.slack.com/services/", "T01/B02/" + random, ""},
		{`curl -H "Authorization: Bearer `, "abc", `" x`},
		{"authorization: Basic ", "dXNlcjpwdw==", ""},
		{"send Bearer ", random, ""},
		{"postgres://app:", "p@ss:w0rd", "@db:5432/app"},
		{"curl -s -u me:", "hunter", " https://example.com"},
		{"PGPASSWORD=", "hunter", " psql"},
		{"export AWS_SECRET_ACCESS_KEY=", random + "/x", "\n"},
		{"https://example.com/?access_token=", "abc", "&page=2"},
		{`{"api_key": "`, `two \" words`, `", "n": 1}`},
		{`{\"apiKey\":\"`, "abc", `\"}`},
		{"password = '", "correct horse", "'"},
		{"db:\n  password: ", "swordfish", "\n"},
		{"X-Api-Key: ", random, ""},
		{"login --password ", "hunter2", " --verbose"},
		{"key:\n", begin + "\n" + keyLine + "\nab==\n" + end, "\ndone"},
		{"key:\n", begin + "\n" + keyLine + "\nMIIE", "… cut"},
		{`"`, begin + `\n` + keyLine + `\nMI`, ""},
		{"cut …", "vQ\n" + keyLine + "\nab==\n" + end, "\n"},
	} {
		text, want := c.before+c.secret+c.after, c.before+redact.Mask+c.after
		if got := redact.Text(text); got != want {
			t.Errorf("Text(%q)\n got %q\nwant %q", text, got, want)
		}
		if again := redact.Text(want); again != want {
			t.Errorf("masking %q again gave %q", want, again)
		}
	}
}

func TestOrdinaryTextStays(t *testing.T) {
	for _, text := range []string{
		"",
		"fix the password reset flow; the token expires too early",
		"/home/me/src/task-runner-with-a-long-name/secret/token.go:12:3: undefined",
		"session 019a3c5e-7b1d-7c40-9f3a-5d2e8b6c4a10 at 3f786850e387550fdab836ed7e6dc881de23001b",
		"pip install sk-learn-compatible-estimators",
		"https://example.com:8080/a@b and git@github.com:me/repo.git",
		`max_tokens=4096 "total_tokens": 1200 token_count: 3`,
		"token := lexer.Next()\nif token == nil || password != other {",
		"password: string\nsecret = os.environ[name]\nToken::Comma",
		"SyntaxError: Unexpected token: identifier",
		"OPENAI_API_KEY=$KEY TOKEN=<yours> PRIVATE_KEY=/etc/ssl/a.pem use_token=true",
		"the --token flag takes a Bearer authentication-scheme value",
		"--- PASS: TestLogin2 (0.01s)\nPWD=/work",
		"-----BEGIN PUBLIC KEY-----\n" + keyLine,
	} {
		if got := redact.Text(text); got != text {
			t.Errorf("Text(%q) = %q", text, got)
		}
	}
}
