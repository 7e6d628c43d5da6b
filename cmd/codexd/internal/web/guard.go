package web

import (
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"path"
	"sync/atomic"
)

const (
	secretParameter = "secret"
	contentPolicy   = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

var protectiveHeaders = [][2]string{
	{"Content-Security-Policy", contentPolicy},
	{"X-Frame-Options", "DENY"},
	{"X-Content-Type-Options", "nosniff"},
	{"Referrer-Policy", "no-referrer"},
	{"Cross-Origin-Resource-Policy", "same-origin"},
	{"Cross-Origin-Opener-Policy", "same-origin"},
	{"Cache-Control", "no-store"}, // session text stays out of the browser's cache
}

// A guard lets through only the requests that hold this run's secret and were
// addressed to this server. The Host check stops a site that has pointed its own
// name at 127.0.0.1.
type guard struct {
	port   string
	secret string
	// launchSecret works once. It goes on the browser's command line, which other
	// users of the machine can read.
	launchSecret string
	launched     atomic.Bool
}

func newGuard(port string) *guard {
	return &guard{port: port, secret: rand.Text(), launchSecret: rand.Text()}
}

func (g *guard) address(secret string) string {
	return "http://" + net.JoinHostPort(loopback, g.port) + "/?" + url.Values{secretParameter: {secret}}.Encode()
}

// cookieName holds the port, since browsers share cookies between a host's ports.
func (g *guard) cookieName() string { return "codexd-" + g.port }

func (g *guard) protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, header := range protectiveHeaders {
			w.Header().Set(header[0], header[1])
		}
		query := r.URL.Query()
		given := query.Get(secretParameter)
		cookie, err := r.Cookie(g.cookieName())
		hasCookie := err == nil && same(cookie.Value, g.secret)
		switch {
		case r.Host != net.JoinHostPort(loopback, g.port) && r.Host != net.JoinHostPort("localhost", g.port):
			http.Error(w, "codexd answers only at its own address.", http.StatusForbidden)
		case same(given, g.secret), same(given, g.launchSecret) && (!g.launched.Swap(true) || hasCookie):
			http.SetCookie(w, &http.Cookie{Name: g.cookieName(), Value: g.secret, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
			query.Del(secretParameter)
			withoutSecret := url.URL{Path: path.Clean("/" + r.URL.Path), RawQuery: query.Encode()}
			http.Redirect(w, r, withoutSecret.String(), http.StatusSeeOther)
		case hasCookie:
			next.ServeHTTP(w, r)
		default:
			http.Error(w, "Open the address that `codexd web` printed. It changes on each run.", http.StatusForbidden)
		}
	})
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
