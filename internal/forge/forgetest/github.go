// Package forgetest holds a fake of GitHub, for tests that need only Go and git,
// and the contract that every forge adapter must keep.
package forgetest

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	"github.com/tewake/tewake/internal/forge"
)

// The fake's one repository, and the account of its token.
const (
	Owner = "acme"
	Name  = "app"
	Me    = "me"
)

// GitHub is a fake of GitHub Enterprise on loopback. It is not GitHub: it has the
// few endpoints that tewake uses, and behaves as their documentation says. The e2e
// tests hold its REST requests and replies to GitHub's OpenAPI description.
//
// Its methods are safe for concurrent use, from callbacks too. Those that take the
// number of a pull request panic if there is none.
type GitHub struct {
	URL   string // the web address
	Token string // of Me

	api, storage *httptest.Server
	routes       *http.ServeMux
	observe      Observer

	mu        sync.Mutex
	repos     map[string]*repository // by owner
	issues    []*issue               // by number, from 1
	writers   map[string]bool
	noDrafts  bool
	ids       int64
	clock     time.Time
	ci        ci
	expired   bool
	limit     limit
	failures  int
	intercept func(*http.Request, func())
	requests  []Request
	leaked    []string
}

// Request is a request to the API that was served.
type Request struct {
	Method string
	Path   string // such as /api/v3/repos/acme/app/pulls
	Status int
}

// Observer is shown each request to the fake, with its body, and the reply.
type Observer func(r *http.Request, status int, reply []byte)

// NewGitHub starts a fake whose repository has the branches that the bare git
// repository at bareRepo has at each request. It needs git 2.38.
func NewGitHub(bareRepo string) *GitHub { return newGitHub(bareRepo, nil) }

func newGitHub(bareRepo string, observe Observer) *GitHub {
	g := &GitHub{
		observe: observe,
		Token:   "token-of-the-fake-github",
		writers: map[string]bool{Me: true},
		clock:   time.Now().UTC().Truncate(time.Second),
		ci:      ci{reruns: map[string]int{}, ids: map[resultKey]int64{}, commits: map[int64]string{}, logs: map[int64]string{}},
	}
	g.repos = map[string]*repository{Owner: {id: g.nextID(), owner: Owner, dir: bareRepo}}
	g.routes = g.newRoutes()
	g.storage = httptest.NewServer(http.HandlerFunc(g.serveLog))
	g.api = httptest.NewUnstartedServer(http.HandlerFunc(g.handle))
	g.URL = "http://" + g.api.Listener.Addr().String()
	g.api.Start()
	return g
}

// Close stops the fake, once the requests under way are answered.
func (g *GitHub) Close() {
	g.api.Close()
	g.storage.Close()
}

// Options returns what an adapter needs to work on the fake as Me.
func (g *GitHub) Options() forge.Options {
	repo := forge.Repo{Owner: Owner, Name: Name}
	return forge.Options{URL: g.URL, Token: g.Token, Repo: repo, Head: repo}
}

// Intercept has f wrap each request to the API; nil ends that. The request takes
// effect in serve, even if its client is gone, and the reply is sent when f returns.
// If f does not call serve, the connection is dropped. f may read r.Body.
func (g *GitHub) Intercept(f func(r *http.Request, serve func())) {
	g.locked(func() { g.intercept = f })
}

// Requests returns the requests served so far, oldest first.
func (g *GitHub) Requests() (requests []Request) {
	g.locked(func() { requests = slices.Clone(g.requests) })
	return requests
}

func (g *GitHub) handle(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	var reply *httptest.ResponseRecorder
	serve := func() {
		reply = httptest.NewRecorder()
		r.Body = io.NopCloser(bytes.NewReader(body))
		if !g.refuse(reply, r) {
			g.routes.ServeHTTP(reply, r)
		}
		if g.observe != nil {
			r.Body = io.NopCloser(bytes.NewReader(body))
			g.observe(r, reply.Code, reply.Body.Bytes())
		}
		g.locked(func() { g.requests = append(g.requests, Request{r.Method, r.URL.Path, reply.Code}) })
	}

	var intercept func(*http.Request, func())
	g.locked(func() { intercept = g.intercept })
	if intercept == nil {
		serve()
	} else {
		r.Body = io.NopCloser(bytes.NewReader(body))
		intercept(r, serve)
	}
	if reply == nil {
		panic(http.ErrAbortHandler)
	}
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w)
}

func (g *GitHub) newRoutes() *http.ServeMux {
	const repo = " /api/v3/repos/" + Owner + "/" + Name
	mux := http.NewServeMux()
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET" + repo + "/pulls":                                 g.listPulls,
		"POST" + repo + "/pulls":                                g.createPull,
		"GET" + repo + "/pulls/{number}":                        g.onPull(g.getPull),
		"PATCH" + repo + "/pulls/{number}":                      g.onPull(g.editPull),
		"GET" + repo + "/pulls/{number}/reviews":                g.onPull(g.listComments(review)),
		"GET" + repo + "/pulls/{number}/comments":               g.onPull(g.listComments(onLine)),
		"POST" + repo + "/pulls/{number}/comments/{id}/replies": g.onPull(g.createReply),
		"GET" + repo + "/issues/{number}":                       g.onIssue(g.getIssue),
		"GET" + repo + "/issues/{number}/comments":              g.onIssue(g.listComments(plain)),
		"POST" + repo + "/issues/{number}/comments":             g.onIssue(g.createComment),
		"GET" + repo + "/collaborators/{login}/permission":      g.getPermission,
		"GET" + repo + "/commits/{commit}/check-runs":           g.listCheckRuns,
		"GET" + repo + "/commits/{commit}/status":               g.getStatus,
		"GET" + repo + "/actions/runs":                          g.listRuns,
		"POST" + repo + "/actions/runs/{id}/rerun-failed-jobs":  g.rerun,
		"GET" + repo + "/actions/jobs/{id}/logs":                g.redirectLog,
		"POST /api/graphql":                                     g.graphQL,
		"/":                                                     func(w http.ResponseWriter, _ *http.Request) { notFound(w) },
	} {
		mux.HandleFunc(pattern, handler)
	}
	return mux
}

func (g *GitHub) locked(f func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	f()
}

func (g *GitHub) nextID() int64 {
	g.ids++
	return g.ids
}

// tick gives each event a second of its own, so that events have one order.
func (g *GitHub) tick() time.Time {
	g.clock = g.clock.Add(time.Second)
	return g.clock
}
