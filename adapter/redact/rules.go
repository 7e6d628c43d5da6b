package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A rule finds one family of secrets.
type rule struct {
	// hints are lower-case; text that holds none of them is not searched.
	hints []string
	// pattern's last matching group is the secret.
	pattern *regexp.Regexp
	// harmless, if set, may clear a match. It is given the part of the match
	// before the secret, the secret, and the rest of the text.
	harmless func(lead, value, rest string) bool
}

const (
	// start is a word boundary, or an escaped line break in JSON text.
	start = `(?:\b|\\[nrt])`
	// secretName is how the name of a secret ends.
	secretName = `(?:pass(?:word|wd|phrase)|[_.-]pass|_pwd|secret|token|credentials?|(?:api|access|account|private|secret|signing|encryption|master)[_-]?key|secret_key_base)`
	// value is quoted, quoted inside a JSON string, or bare.
	value = `(?:"((?:[^"\\\n]|\\.)+)|\\"([^"\\\n]+)|'([^'\n]+)|([^\s"'\\,;&)}\x60]+))`
	// keyBody is a line of base64 or a PEM header, or what separates them.
	keyBody = `(?:[A-Za-z0-9+/=]{16,}|[A-Z][A-Za-z-]+: [^\n\\]*|\s|\\[nr])`
	keyEdge = `[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`
)

var rules = sync.OnceValue(func() []rule {
	re := regexp.MustCompile
	return []rule{
		// Private keys: whole, then without their end, then without their beginning.
		{[]string{"private key"}, re(`(?s)(-----BEGIN ` + keyEdge + `.*?-----END ` + keyEdge + `)`), nil},
		{[]string{"private key"}, re(`(-----BEGIN ` + keyEdge + `(?:` + keyBody + `*[A-Za-z0-9+/=]+)?)`), nil},
		{[]string{"private key"}, re(`((?:[A-Za-z0-9+/=]+(?:\s|\\[nr])*)?(?:[A-Za-z0-9+/=]{16,}(?:\s|\\[nr])+)*(?:[A-Za-z0-9+/=]+(?:\s|\\[nr])+)?-----END ` + keyEdge + `)`), nil},

		{[]string{"sk-"}, re(start + `(sk-[\w-]{20,})`), isWords},
		{[]string{"k_live_", "k_test_", "whsec_"}, re(start + `((?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,})`), nil},
		{[]string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}, re(start + `(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})`), nil},
		{[]string{"glpat-", "pypi-", "xai-", "pplx-"}, re(start + `((?:glpat|pypi|xai|pplx)-[\w-]{20,})`), isWords},
		{[]string{"npm_", "hf_", "gsk_", "r8_", "dop_v1_", "shpat_", "lin_api_"}, re(start + `((?:npm|hf|gsk|r8|dop_v1|shpat|lin_api)_[A-Za-z0-9]{30,})`), nil},
		{[]string{"xox", "xapp-"}, re(start + `((?:xox[a-z]|xapp)-\d[\w-]{9,})`), nil},
		{[]string{"akia", "asia"}, re(start + `(A[KS]IA[A-Z0-9]{16})\b`), nil},
		{[]string{"aiza", "ya29.", "gocspx-"}, re(start + `((?:AIza|ya29\.|GOCSPX-)[\w-]{24,})`), nil},
		{[]string{"sg."}, re(start + `(SG\.[\w-]{20,}\.[\w-]{20,})`), nil},
		{[]string{"eyj"}, re(start + `(eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]+)?)`), nil},
		{[]string{"hooks.slack.com", "/api/webhooks/"}, re(`(?:hooks\.slack\.com/[a-z]+|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,})`), nil},

		{[]string{"authorization"}, re(`(?i)authorization\\?["']?\s*[:=]\s*\\?["']?(?:bearer|basic|token) +([\w.~+/=-]+)`), nil},
		{[]string{"bearer "}, re(`(?i)\bbearer +([\w.~+/=-]{16,})`), isWords},
		{[]string{"://"}, re(`://[^\s:/@"']*:([^\s/"']+)@`), isReference},
		{[]string{"curl"}, re(`\bcurl\b[^\n]*?\s(?:-u|--user)[ =]["']?[^\s:]+:([^\s"'\\]+)`), isReference},
		{nameHints, re(`(?i)` + secretName + `\\?["']?[ \t]*(?::=|=>|[:=])[ \t]*` + value), isCode},
		{nameHints, re(`(?i)(?:^|\s)--(?:[\w-]*-)?` + secretName + ` +` + value), isProse},
	}
})

var nameHints = []string{"pass", "_pwd", "secret", "token", "credential", "key"}

// isWords clears a long hyphenated name, which has neither digits nor capitals.
func isWords(_, value, _ string) bool {
	return !strings.ContainsFunc(value, func(r rune) bool { return unicode.IsDigit(r) || unicode.IsUpper(r) })
}

// isReference clears a variable, a placeholder or a path: each only says where
// the secret is.
func isReference(_, value, _ string) bool {
	return slices.ContainsFunc([]string{Mask, "$", "<", "{", "%s", "***", "...", "/", "./", "~/"},
		func(prefix string) bool { return strings.HasPrefix(value, prefix) })
}

// isCode clears what follows a secret's name in source code or prose: a type,
// an expression, a comparison or an ordinary word.
func isCode(lead, value, rest string) bool {
	switch {
	case isReference(lead, value, rest):
		return true
	case isQuote(lead):
		return false
	case strings.ContainsAny(value[:1], "=:>") || strings.ContainsAny(value, "(["):
		return true
	case slices.Contains([]string{"true", "false", "null", "nil", "none"}, strings.ToLower(value)):
		return true
	case strings.HasSuffix(lead, "="):
		return false // NAME=value, as in a shell, a .env file or a URL
	case strings.Contains(strings.ToLower(lead), "pass") && strings.HasSuffix(lead, ": ") && endsLine(rest):
		return slices.Contains([]string{"str", "string"}, strings.ToLower(value)) // otherwise YAML
	}
	return !looksRandom(value)
}

// isProse clears the word after a flag's name in a sentence or a usage line.
func isProse(lead, value, rest string) bool {
	return isReference(lead, value, rest) || value[0] == '-' || !isQuote(lead) && !looksRandom(value)
}

func isQuote(lead string) bool { return strings.HasSuffix(lead, `"`) || strings.HasSuffix(lead, "'") }

func endsLine(rest string) bool { return rest == "" || rest[0] == '\n' || rest[0] == '\r' }

func looksRandom(value string) bool {
	return len(value) >= 20 && !strings.ContainsAny(value, "._") ||
		len(value) >= 6 && strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter)
}
