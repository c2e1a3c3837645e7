//go:build e2e

// Package forge runs the adapters' contract on a real Gitea, and on the fake
// GitHub under the eye of GitHub's own OpenAPI description.
package forge

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tewake/tewake/internal/forge/forgetest"
	"github.com/tewake/tewake/internal/forge/github"
)

func TestGitHub(t *testing.T) {
	d := mustLoad(t)
	var mu sync.Mutex
	succeeded := map[string]bool{}
	t.Run("suite", func(suite *testing.T) {
		forgetest.GitHubContract(suite, github.New, func(r *http.Request, status int, reply []byte) {
			if r.URL.Path == "/api/graphql" {
				return
			}
			sent, _ := io.ReadAll(r.Body)
			if err := d.validate(exchange{request: r, sent: sent, status: status, reply: reply}); err != nil {
				t.Errorf("%s %s, answered with %d: %.600v", r.Method, r.URL, status, err)
			}
			if template, _ := d.route(strings.TrimPrefix(r.URL.Path, "/api/v3")); status < 400 {
				mu.Lock()
				defer mu.Unlock()
				succeeded[r.Method+" "+template] = true
			}
		})
	})
	if len(succeeded) != 16 {
		t.Errorf("the suite should reach each of the fake's 16 REST operations, and reached %q", slices.Sorted(maps.Keys(succeeded)))
	}
}

func TestValidationCanFail(t *testing.T) {
	d := mustLoad(t)
	const rights = `{"permission": "write", "role_name": "write", "user": null}`
	for _, c := range []struct {
		method, path, sent string
		status             int
		reply, want        string
	}{
		{"GET", "collaborators/me/permission", "", 200, rights, ""},
		{"GET", "collaborators/me/rights", "", 200, rights, "unknown operation"},
		{"PUT", "collaborators/me/permission", "", 200, rights, "unknown operation"},
		{"GET", "collaborators/me/permission", "", 201, rights, "unknown status"},
		{"GET", "collaborators/me/permission", "", 200, `{"permission": "write", "user": null}`, "role_name"},
		{"GET", "collaborators/me/permission", "", 200, strings.Replace(rights, `"write"`, "null", 1), "permission"},
		{"GET", "collaborators/me/permission", "", 200, strings.Replace(rights, "null", `{"login": "me"}`, 1), "avatar_url"},
		{"GET", "collaborators/me/permission", "", 200, strings.Replace(rights, "{", `{"invented": 1,`, 1), "invented"},
		{"GET", "pulls?state=all&page=2", "", 200, "[]", ""},
		{"GET", "pulls?state=merged", "", 200, "[]", "parameter state"},
		{"GET", "pulls?limit=5", "", 200, "[]", "query limit"},
		{"GET", "pulls/one", "", 404, "{}", "parameter pull_number"},
		{"POST", "pulls", `{"head": "a", "base": "b"}`, 403, "{}", ""},
		{"POST", "pulls", `{"head": "a"}`, 403, "{}", "base"},
		{"POST", "pulls", `{"head": "a", "base": "b", "draft": "yes"}`, 403, "{}", "draft"},
		{"POST", "pulls", "", 403, "{}", "request"},
	} {
		r := httptest.NewRequest(c.method, "/api/v3/repos/acme/app/"+c.path, nil)
		err := d.validate(exchange{request: r, sent: []byte(c.sent), status: c.status, reply: []byte(c.reply)})
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func mustLoad(t *testing.T) *description {
	t.Helper()
	d, err := loadDescription()
	if err != nil {
		t.Fatal(err)
	}
	return d
}
