//go:build e2e

// Package gitea runs a real Gitea for a test: on loopback, with SQLite, offline,
// and in an environment built from nothing. scripts/e2e installs it.
package gitea

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tewake/tewake/e2e/port"
)

// Org owns the repositories that NewRepo makes.
const Org = "acme"

// Server is a running Gitea with four accounts.
type Server struct {
	URL string
	// Me is the account for tewake. It can write to each repository but does not
	// administer it, and its token has only the scopes that tewake needs.
	Me *User
	// Maintainer can write to each repository, and Stranger can only read it.
	Maintainer, Stranger *User
	// Admin administers the server and owns Org.
	Admin *User
}

const config = `WORK_PATH = %[1]s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]s
ROOT_URL = http://127.0.0.1:%[2]s/
LOCAL_ROOT_URL = http://127.0.0.1:%[2]s/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[repository]
DEFAULT_BRANCH = main
[queue]
TYPE = channel
[indexer]
ISSUE_INDEXER_TYPE = db
[oauth2]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`

// Start starts a server that lasts until the test ends. It fails the test if
// scripts/e2e has not installed Gitea.
func Start(t testing.TB) *Server {
	t.Helper()
	h := newHome(t)
	address, release, err := port.Reserve()
	must(t, err)
	t.Cleanup(release)
	_, number, _ := strings.Cut(address, ":")
	must(t, os.WriteFile(h.config(), fmt.Appendf(nil, config, h.dir, number), 0o600))
	h.own(t, h.config())

	s := &Server{URL: "http://" + address}
	s.Admin = s.user("owner")
	h.run(t, "migrate")
	h.run(t, "admin", "user", "create", "--admin", "--must-change-password=false",
		"--username", s.Admin.Login, "--password", s.Admin.Password, "--email", s.Admin.Login+"@example.com")
	h.serve(t)
	s.await(t, filepath.Join(h.dir, logName))

	s.Admin.Token = s.Admin.NewToken(t, "all")
	s.Me = s.NewUser(t, "me")
	s.Me.Token = s.Me.NewToken(t, "write:repository", "write:issue", "read:organization", "read:user")
	s.Maintainer, s.Stranger = s.NewUser(t, "maintainer"), s.NewUser(t, "stranger")
	s.Admin.Do(t, http.MethodPost, "orgs", Fields{"username": Org}, nil)
	return s
}

func (s *Server) await(t testing.TB, log string) {
	t.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for s.Admin.request(http.MethodGet, "version", nil, nil) != nil {
		if time.Now().After(deadline) {
			out, _ := os.ReadFile(log)
			t.Fatalf("gitea: the server does not answer:\n%s", out)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("gitea: %v", err)
	}
}
