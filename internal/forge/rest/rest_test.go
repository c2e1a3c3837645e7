package rest

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/forge"
)

func mustParse(t *testing.T, address string) *url.URL {
	t.Helper()
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func TestSiteRefuses(t *testing.T) {
	for want, change := range map[string]func(*forge.Options){
		"must begin with":    func(o *forge.Options) { o.URL = "me:secret@example.com" },
		"must hold no login": func(o *forge.Options) { o.URL = "https://me:secret@example.com" },
		"one word":           func(o *forge.Options) { o.Token = "secret\n" },
		`"acme/.."`:          func(o *forge.Options) { o.Repo.Name = ".." },
		`"a/b/app"`:          func(o *forge.Options) { o.Head.Owner = "a/b" },
	} {
		repo := forge.Repo{Owner: "acme", Name: "app"}
		o := forge.Options{URL: "https://example.com", Token: "secret", Repo: repo, Head: repo}
		change(&o)
		if _, err := Site(o); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %q and no secret", err, want)
		}
	}
}

func TestWhereTheTokenGoes(t *testing.T) {
	c := New(mustParse(t, "https://example.com/api/"), "token")
	for address, want := range map[string]bool{
		"https://example.com/api/v3/user":     true,
		"https://EXAMPLE.com:443/api/graphql": true,
		"http://example.com/api/v3":           false,
		"http://example.com:443/api/v3":       false,
		"https://example.com:8443/api/v3":     false,
		"https://logs.example.com/api/v3":     false,
		"https://example.com/storage":         false,
		"https://example.com/apiary":          false,
		"https://example.com/api/%2e%2e/raw":  false,
	} {
		if got := c.inAPI(mustParse(t, address)); got != want {
			t.Errorf("%s: got %t", address, got)
		}
	}
}

func TestCacheDropsWhatWasReadLongestAgo(t *testing.T) {
	body := strings.Repeat("x", 10<<10)
	var unconditional []string
	c := newCache(transportFunc(func(r *http.Request) (*http.Response, error) {
		w := httptest.NewRecorder()
		w.Header().Set("ETag", `"1"`)
		if r.Header.Get("If-None-Match") == `"1"` {
			w.WriteHeader(http.StatusNotModified)
		} else {
			unconditional = append(unconditional, r.URL.Path)
			_, _ = w.WriteString(body)
		}
		return w.Result(), nil
	}), 30<<10) // room for two
	for _, path := range []string{"/a", "/b", "/a", "/c", "/a", "/b"} {
		resp, err := c.RoundTrip(httptest.NewRequest(http.MethodGet, path, nil))
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := io.ReadAll(resp.Body); resp.StatusCode != http.StatusOK || string(got) != body {
			t.Fatalf("%s: got %d and %d bytes", path, resp.StatusCode, len(got))
		}
	}
	if want := []string{"/a", "/b", "/c", "/b"}; !slices.Equal(unconditional, want) {
		t.Errorf("read %q in full, want %q", unconditional, want)
	}
}

func TestReset(t *testing.T) {
	now := time.Unix(1_800_000_000, 0)
	date := func(d time.Duration) []string { return []string{now.Add(d).UTC().Format(http.TimeFormat)} }
	unix := func(d time.Duration) []string { return []string{fmt.Sprint(now.Add(d).Unix())} }
	for _, c := range []struct {
		header http.Header
		want   time.Duration
	}{
		{http.Header{"Retry-After": {"30"}, "X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": unix(time.Hour)}, 30 * time.Second},
		{http.Header{"Retry-After": {"-5"}}, time.Minute},
		{http.Header{"X-Ratelimit-Remaining": {"7"}, "X-Ratelimit-Reset": unix(time.Hour)}, time.Minute},
		{http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": unix(time.Hour), "Date": date(-time.Second)}, time.Hour},
		// The forge's clock is two hours behind.
		{http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": unix(-time.Hour), "Date": date(-2 * time.Hour)}, time.Hour},
	} {
		if got := reset(c.header, now).Sub(now); got != c.want {
			t.Errorf("%v: got %v, want %v", c.header, got, c.want)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestDownloadFailures(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("/api/log", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "text") })
	mux.Handle("/api/denied", http.RedirectHandler("/denied?signature=secret", http.StatusFound))
	mux.HandleFunc("/denied", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	mux.Handle("/api/dropped", http.RedirectHandler("/dropped?signature=secret", http.StatusFound))
	mux.HandleFunc("/dropped", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	server := httptest.NewServer(mux)
	defer server.Close()
	untrusted := httptest.NewUnstartedServer(mux)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()

	c := New(mustParse(t, server.URL+"/api/"), "token")
	download := func(address string) error {
		return c.Explain(t.Context(), "read the log", c.Download(t.Context(), address, fullDisk{}))
	}
	if err := download(server.URL + "/api/log"); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v, want the writer's error", err)
	}
	for address, want := range map[string]forge.ErrorKind{
		server.URL + "/api/denied": forge.Refused, server.URL + "/api/dropped": forge.Transient, untrusted.URL: forge.Refused,
	} {
		got, ok := errors.AsType[*forge.Error](download(address))
		if !ok || got.Kind != want || strings.Contains(got.Message, "secret") {
			t.Errorf("%s: got %#v, want %s and no signature", address, got, want)
		}
	}
}
