package forgetest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tewake/tewake/internal/forge"
)

// behind returns an adapter whose requests go to handle, which stands for whatever
// lies between tewake and the forge. Its next passes a request on.
func (s *suite) behind(handle func(w http.ResponseWriter, r *http.Request, next http.Handler)) forge.Forge {
	s.Helper()
	options := s.d.Options()
	target, err := url.Parse(options.URL)
	s.must(err)
	next := httputil.NewSingleHostReverseProxy(target)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, next) }))
	s.Cleanup(proxy.Close)
	options.URL = proxy.URL
	return s.connect(options)
}

// eachCall calls each method that must make a request, and hands its error to check.
func (s *suite) eachCall(ctx context.Context, f forge.Forge, check func(error)) (calls int) {
	second := func(_ any, err error) error { return err }
	p := forge.Pull{Number: 9999, ID: "none", Title: "None"}
	errs := []error{
		second(f.FindPull(ctx, s.branch)), second(f.Pull(ctx, p.Number)), second(f.OpenPull(ctx, s.newPull())),
		f.EditPull(ctx, p), f.MarkReady(ctx, p), second(f.Jobs(ctx, s.head)), second(f.Comments(ctx, p.Number)),
		second(f.CanWrite(ctx, Maintainer)), f.Reply(ctx, p.Number, forge.Comment{}, "text"), second(f.Issue(ctx, p.Number)),
	}
	for _, err := range errs {
		check(err)
	}
	return len(errs)
}

func (s *suite) failures() {
	options := s.d.Options()
	options.Token = "0123456789abcdef0123456789abcdef01234567"
	s.eachCall(s.Context(), s.connect(options), func(err error) { s.fails(err, forge.Auth, "401") })

	cancelled, cancel := context.WithCancel(s.Context())
	cancel()
	s.eachCall(cancelled, s.f, func(err error) {
		if !errors.Is(err, context.Canceled) {
			s.Errorf("got %v, want the context's error", err)
		}
	})

	until := time.Now().Add(time.Hour).Truncate(time.Second)
	for _, c := range []struct {
		status int
		header http.Header
		kind   forge.ErrorKind
		until  time.Time
	}{
		{http.StatusTooManyRequests, http.Header{"Retry-After": {until.UTC().Format(http.TimeFormat)}}, forge.Limit, until},
		{http.StatusForbidden, http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {fmt.Sprint(until.Unix())}}, forge.Limit, until},
		{http.StatusInternalServerError, nil, forge.Transient, time.Time{}},
		{http.StatusServiceUnavailable, http.Header{"Retry-After": {"1"}}, forge.Transient, time.Time{}},
	} {
		var requests atomic.Int64
		f := s.behind(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			requests.Add(1)
			for name, values := range c.header {
				w.Header()[name] = values
			}
			fail(w, c.status, "not now, "+s.d.Options().Token)
		})
		calls := s.eachCall(s.Context(), f, func(err error) {
			if got := s.fails(err, c.kind, "not now, ***"); !got.Equal(c.until) {
				s.Errorf("after %d, Until = %v, want %v", c.status, got, c.until)
			}
		})
		if requests.Load() != int64(calls) {
			s.Errorf("after %d, %d calls made %d requests", c.status, calls, requests.Load())
		}
	}
}

// lostReply drops the connection once the forge has carried out a write.
func (s *suite) lostReply() {
	f := s.behind(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodGet {
			next.ServeHTTP(w, r)
			return
		}
		next.ServeHTTP(httptest.NewRecorder(), r)
		panic(http.ErrAbortHandler)
	})
	s.finds(f, forge.Pull{}) // leaves a connection open, on which Go is readiest to try again
	_, err := f.OpenPull(s.Context(), s.newPull())
	s.fails(err, forge.Transient, "open a pull request")
	p, err := f.FindPull(s.Context(), s.branch)
	s.must(err)
	s.fails(f.Reply(s.Context(), p.Number, forge.Comment{}, "once"), forge.Transient, "reply")
	s.hasComments(p.Number, "me :0 once")
}

// elsewhere has the forge point to another port of its host, and to another host.
func (s *suite) elsewhere() {
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		s.Errorf("%s %s went elsewhere, with the authorization %q", r.Method, r.URL, r.Header.Get("Authorization"))
	}))
	defer other.Close()
	pull := s.open().Number
	s.d.AddComment(s.T, pull, Maintainer, "only")

	for _, address := range []string{other.URL, strings.Replace(other.URL, "127.0.0.1", "localhost", 1)} {
		for _, status := range []int{http.StatusMovedPermanently, http.StatusTemporaryRedirect} {
			f := s.behind(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
				http.Redirect(w, r, address+r.RequestURI, status)
			})
			s.eachCall(s.Context(), f, func(err error) { s.fails(err, forge.Refused, "redirects to") })
		}
		f := s.behind(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if r.URL.Query().Get("page") == "1" {
				w.Header().Set("Link", fmt.Sprintf(`<%s%s?page=2>; rel="next"`, address, r.URL.Path))
			}
			next.ServeHTTP(w, r)
		})
		if got := s.read(f, pull); len(got) != 1 {
			s.Errorf("with a link to %s, got %+v", address, got)
		}
	}

	// A repository that was renamed redirects within the API.
	f := s.behind(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if path, moved := strings.CutSuffix(r.URL.Path, "/moved"); moved {
			r.URL.Path = path
			next.ServeHTTP(w, r)
		} else {
			http.Redirect(w, r, r.URL.Path+"/moved?"+r.URL.RawQuery, http.StatusMovedPermanently)
		}
	})
	s.fails(f.Reply(s.Context(), pull, forge.Comment{}, "would become a read"), forge.Refused, "redirects to")
	if got := s.read(f, pull); len(got) != 1 {
		s.Errorf("after a redirect within the API, got %+v", got)
	}
}
