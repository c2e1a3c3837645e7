//go:build e2e

package fleet_test

import (
	"encoding/pem"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"google.golang.org/grpc/codes"

	"github.com/tewake/tewake/internal/scenario"
)

const apiKey = "made-up-key-of-this-test"

// guard puts TLS and an API key, which the dev server lacks, in front of the cluster's
// server. It returns the variables with which a client gets through.
func (c *cluster) guard(t *testing.T) []string {
	plain := &http.Transport{Protocols: new(http.Protocols)}
	plain.Protocols.SetUnencryptedHTTP2(true)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: c.address})
	proxy.Transport, proxy.ErrorLog = plain, log.New(t.Output(), "", 0)
	front := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer "+apiKey {
			proxy.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/grpc")
		w.Header().Set("Grpc-Status", strconv.Itoa(int(codes.Unauthenticated)))
		w.Header().Set("Grpc-Message", "no such key")
	}))
	front.EnableHTTP2, front.Config.ErrorLog = true, proxy.ErrorLog
	front.StartTLS()
	t.Cleanup(func() {
		c.stop() // which ends the workers' long polls
		front.Close()
	})

	authority, settings := filepath.Join(c.work, "authority.pem"), filepath.Join(c.work, "home/.config/tewake/tewake.yaml")
	c.check(os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: front.Certificate().Raw}), 0o600))
	unguarded, err := os.ReadFile(settings)
	c.check(err)
	c.check(os.WriteFile(settings, []byte(strings.ReplaceAll(string(unguarded), c.address, front.Listener.Addr().String())), 0o600))
	c.address = front.Listener.Addr().String()
	return []string{"TEMPORAL_TLS_SERVER_CA_CERT_PATH=" + authority, "TEMPORAL_API_KEY=" + apiKey}
}

const keyless = `
-- repo/tewake.yaml --
checks: {test: '[ -z "$TEMPORAL_API_KEY" ]'}
-- parts/implementer --
echo "on $WORKER with the key '$TEMPORAL_API_KEY'" >greeting
`

func TestTLSAndAnAPIKey(t *testing.T) {
	t.Parallel()
	p := scenario.NewProject(t, txtar.Parse([]byte(keyless)))
	c := clusterOf(p)
	login := c.guard(t)
	p.Env = append(p.Env, login...)
	c.startWorker("w1", login)
	t.Log(p.Run("tewake", "run", "--quick", "Greet"))
	if got := p.Run("git", "show", "tewake/0001-greet:greeting"); got != "on w1 with the key ''" {
		t.Errorf("the greeting is %q", got)
	}

	p.Run("sh", "-c", "echo 'timeouts: {limit: 1s}' >>tewake.yaml") // for which a run waits for its fleet
	for wrong, cause := range map[string]string{"TEMPORAL_API_KEY=another": "no such key", "TEMPORAL_TLS_SERVER_NAME=other.invalid": "certificate"} {
		for _, args := range [][]string{{"doctor"}, {"worker", "--temporal", c.address, "--remote", c.remote()}, {"run", "--quick", "Again"}} {
			t.Run(args[0]+" with "+wrong, func(t *testing.T) {
				t.Parallel()
				cmd := p.Command("tewake", args...)
				cmd.Env = append(slices.Clone(cmd.Env), wrong)
				out, err := cmd.CombinedOutput()
				if err == nil || !strings.Contains(string(out), cause) || !strings.Contains(string(out), "TEMPORAL_") {
					t.Errorf("it ends with %v, and must name the cause and Temporal's settings:\n%s", err, out)
				}
			})
		}
	}
}
