package forgetest

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
)

func request(ctx context.Context, g *GitHub, method, path, body string) (*http.Response, error) {
	r, err := http.NewRequestWithContext(ctx, method, g.URL+"/api/v3/repos/acme/app/"+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	r.Header.Set("Authorization", "Bearer "+g.Token)
	return http.DefaultClient.Do(r)
}

func TestPageSizes(t *testing.T) {
	g := newFakeDriver(t, nil).g
	issue := g.AddIssue("Title", "")
	for range 130 {
		g.AddComment(issue, Stranger, "text")
	}
	for query, want := range map[string]struct {
		items int
		next  bool
	}{"": {30, true}, "per_page=500": {100, true}, "per_page=100&page=2": {30, false}, "page=9": {0, false}} {
		resp, err := request(t.Context(), g, http.MethodGet, "issues/1/comments?"+query, "")
		if err != nil {
			t.Fatal(err)
		}
		var items []any
		err = json.NewDecoder(resp.Body).Decode(&items)
		_ = resp.Body.Close()
		if link := resp.Header.Get("Link"); err != nil || len(items) != want.items || (link != "") != want.next {
			t.Errorf("%q: %d items and the link %q, %v; want %+v", query, len(items), link, err, want)
		}
	}
}

func TestInterceptedWriteOutlivesItsClient(t *testing.T) {
	g := newFakeDriver(t, nil).g
	issue := g.AddIssue("Title", "")
	ctx, kill := context.WithCancel(t.Context())
	served := make(chan []string)
	g.Intercept(func(r *http.Request, serve func()) {
		body, _ := io.ReadAll(r.Body)
		kill()
		<-r.Context().Done()
		serve()
		served <- []string{string(body), g.Comments(issue)[0].Body}
	})
	if _, err := request(ctx, g, http.MethodPost, "issues/1/comments", `{"body":"text"}`); err == nil {
		t.Error("the client got a reply")
	}
	if got := <-served; !slices.Equal(got, []string{`{"body":"text"}`, "text"}) {
		t.Errorf("got %q", got)
	}
}

func TestUnservedWriteHasNoEffect(t *testing.T) {
	g := newFakeDriver(t, nil).g
	issue := g.AddIssue("Title", "")
	g.Intercept(func(*http.Request, func()) {})
	_, err := request(t.Context(), g, http.MethodPost, "issues/1/comments", `{"body":"text"}`)
	if err == nil || len(g.Comments(issue)) > 0 || len(g.Requests()) > 0 {
		t.Errorf("got %v, the comments %+v and the requests %+v", err, g.Comments(issue), g.Requests())
	}
}
