//go:build e2e

package checks_test

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// serve is the word `serve`, which stands in for the registries with the files in
// $WORK/site. $HOST is its address for HTTP, and $TLS_HOST that for HTTPS. A path with
// "private" in it needs a login.
func serve(ts *testscript.TestScript, _ bool, _ []string) {
	work := ts.Getenv("WORK")
	files := http.FileServer(http.Dir(filepath.Join(work, "site")))
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "private") && r.Header.Get("Authorization") == "" {
			w.Header().Set("WWW-Authenticate", `Basic realm="site"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		files.ServeHTTP(w, r)
	})
	plain, secure := httptest.NewServer(handler), httptest.NewTLSServer(handler)
	ts.Defer(plain.Close)
	ts.Defer(secure.Close)
	ts.Setenv("HOST", plain.Listener.Addr().String())
	ts.Setenv("TLS_HOST", secure.Listener.Addr().String())
	certificate := filepath.Join(work, "site.pem")
	ts.Check(os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}), 0o666))
	ts.Setenv("SSL_CERT_FILE", certificate)
}
