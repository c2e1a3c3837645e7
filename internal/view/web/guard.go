package web

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"net"
	"net/http"
	"net/url"
)

// guard lets through only what comes with the token, to this address, and from no
// other site. The token travels in every address and never in a cookie, which the
// browser would hand to any other server on this machine too.
func (s *Server) guard(next http.Handler) http.Handler {
	_, port, _ := net.SplitHostPort(s.listener.Addr().String()) // a TCP address has one
	policy := inertPolicy() + "; script-src " + hashOf(asset("live.js")) + "; connect-src 'self'; frame-ancestors 'none'"
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cross-Origin-Opener-Policy", "same-origin")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cache-Control", "no-store")

		host, origin := url.URL{Host: r.Host}, r.Header.Get("Origin")
		switch {
		case host.Hostname() != loopback && host.Hostname() != "localhost" || cmp.Or(host.Port(), "80") != port:
			http.Error(w, "This view answers only to the address that `tewake ui` printed.", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "This view takes no request from another site.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.token)) != 1:
			http.Error(w, "The token is missing or out of date. Open the whole address that `tewake ui` printed.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// inertPolicy lets a page have its own style, and load and run nothing.
func inertPolicy() string {
	return "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src " + hashOf(asset("style.css"))
}

func hashOf(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
