// Package gitea is the forge adapter for Gitea.
//
// It does not use Gitea's SDK, which keeps one context for all of a client's
// requests and brings SSH and signature libraries along.
package gitea

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/forge/rest"
)

const (
	perPage  = 50 // Gitea's most, unless its administrator has changed that
	maxPages = 1000
)

type client struct {
	rest *rest.Client
	site *url.URL
	api  string // ends in a slash

	repo, head forge.Repo
	// conflict is the last merge that was found to conflict.
	conflict atomic.Pointer[merge]
}

// New returns the repository that o names. It makes no request.
func New(o forge.Options) (forge.Forge, error) {
	site, err := rest.Site(o)
	if err != nil {
		return nil, err
	}
	api := site.JoinPath("api/v1/")
	return &client{rest: rest.New(api, o.Token), site: site, api: api.String(), repo: o.Repo, head: o.Head}, nil
}

type user struct{ Login string }

// path returns an address in the repository, relative to the API.
func (c *client) path(format string, args ...any) string {
	return fmt.Sprintf("repos/%s/%s/", c.repo.Owner, c.repo.Name) + fmt.Sprintf(format, args...)
}

// do makes one request. in and out, the two bodies, may be nil.
func (c *client) do(ctx context.Context, method, path string, in, out any) (http.Header, error) {
	var body io.Reader
	if in != nil {
		data, err := json.Marshal(in)
		if err != nil {
			return nil, err
		}
		body = bytes.NewReader(data)
	}
	r, err := http.NewRequestWithContext(ctx, method, c.api+path, body)
	if err != nil {
		return nil, err
	}
	r.Header.Set("Accept", "application/json")
	r.Header.Set("User-Agent", "tewake")
	if in != nil {
		r.Header.Set("Content-Type", "application/json")
	}
	resp, err := c.rest.HTTP.Do(r)
	if err != nil {
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	if err := rest.Check(resp); err != nil || out == nil {
		return resp.Header, err
	}
	return resp.Header, json.NewDecoder(resp.Body).Decode(out)
}

func (c *client) get(ctx context.Context, path string, out any) error {
	_, err := c.do(ctx, http.MethodGet, path, nil, out)
	return err
}

// pages hands each page of a list to visit, which returns how many items it had
// and whether to go on.
//
// Most of Gitea's lists have no Link header, some come whole whatever is asked, and
// that of reviews drops others' pending ones from a page but not from its count. So
// the end is where the pages so far, at the largest size seen, cover the count.
func pages[P any](ctx context.Context, c *client, path string, visit func(P) (items int, more bool)) error {
	separator := "?"
	if strings.Contains(path, "?") {
		separator = "&"
	}
	size := 1
	for number := 1; number <= maxPages; number++ {
		var page P
		header, err := c.do(ctx, http.MethodGet, fmt.Sprintf("%s%slimit=%d&page=%d", path, separator, perPage, number), nil, &page)
		if err != nil {
			return err
		}
		items, more := visit(page)
		size = max(size, items)
		total, err := strconv.Atoi(header.Get("X-Total-Count"))
		if counted := err == nil; !more || counted && number*size >= total || !counted && items != perPage {
			return nil
		}
	}
	return rest.Refuse("the list has more than %d pages", maxPages)
}

// all reads a list whose pages are arrays.
func all[T any](ctx context.Context, c *client, path string) ([]T, error) {
	var items []T
	err := pages(ctx, c, path, func(page []T) (int, bool) {
		items = append(items, page...)
		return len(page), true
	})
	return items, err
}
