//go:build e2e

package agents_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/internal/proc"
)

// A refresh token serves once, so a new one that is not stored logs the user out.
func TestClaudeStoresARenewedLogin(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{".claude", "moved"} {
		t.Run(folder, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, "claude")
			h.rig.Env = proc.Without(h.rig.Env, "ANTHROPIC_API_KEY")
			if folder != ".claude" {
				h.rig.Env = append(h.rig.Env, "CLAUDE_CONFIG_DIR="+filepath.Join(h.rig.Home, folder))
			}
			login := folder + "/.credentials.json"
			h.rig.WriteFile(login, `{"claudeAiOauth":{"accessToken":"old-access","refreshToken":"old-refresh","expiresAt":1,
				"scopes":["user:inference","user:profile"],"subscriptionType":"max"}}`)
			h.standInFor("platform.claude.com", func(w http.ResponseWriter, r *http.Request) {
				if !strings.HasSuffix(r.URL.Path, "/oauth/token") {
					http.NotFound(w, r)
					return
				}
				w.Header().Set("Content-Type", "application/json")
				_, _ = io.WriteString(w, `{"access_token":"new-access","refresh_token":"new-refresh","expires_in":3600,"scope":"user:inference user:profile"}`)
			})

			h.play(h.request(), model.Submit(result{"done"}))

			h.wantIn("the stored login", h.read(login), "new-access", "new-refresh")
		})
	}
}

// standInFor gives the agent a proxy on loopback, at which serve answers in the place of
// host. The proxy passes nothing on, and refuses every other host.
func (h *harness) standInFor(host string, serve http.HandlerFunc) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	h.must(err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: host}, DNSNames: []string{host}, IsCA: true, BasicConstraintsValid: true,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	h.must(err)
	h.rig.WriteFile("stand-in.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	standIn := httptest.NewUnstartedServer(serve)
	standIn.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}
	standIn.StartTLS()
	h.Cleanup(standIn.Close)

	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || r.Host != host+":443" {
			http.Error(w, "this proxy has one host", http.StatusForbidden)
			return
		}
		tunnel(w, standIn.Listener.Addr())
	}))
	h.Cleanup(proxy.Close)
	h.rig.Env = append(h.rig.Env, "HTTPS_PROXY="+proxy.URL, "NODE_EXTRA_CA_CERTS="+filepath.Join(h.rig.Home, "stand-in.pem"))
}

// tunnel answers a CONNECT request. The client sees a failure as a closed connection.
func tunnel(w http.ResponseWriter, to net.Addr) {
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close() //nolint:errcheck // the exchange is over
	server, err := net.Dial("tcp", to.String())
	if err != nil {
		return
	}
	defer server.Close() //nolint:errcheck // likewise
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go io.Copy(client, server) //nolint:errcheck // it ends with either side
	_, _ = io.Copy(server, client)
}
