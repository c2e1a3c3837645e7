// Package github is the forge adapter for GitHub and GitHub Enterprise.
package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/forge/rest"
)

const (
	perPage  = 100 // GitHub's most
	maxPages = 500
)

type client struct {
	api     *gh.Client
	rest    *rest.Client
	graphQL string

	owner, name string
	head        forge.Repo
}

// New returns the repository that o names. It makes no request.
func New(o forge.Options) (forge.Forge, error) {
	site, err := rest.Site(o)
	if err != nil {
		return nil, err
	}
	root, base := endpoints(site)
	c := &client{
		rest: rest.New(root, o.Token), graphQL: root.JoinPath("graphql").String(),
		owner: o.Repo.Owner, name: o.Repo.Name, head: o.Head,
	}
	// The library's memory of rate limits would be fed by cached headers, and the
	// caller waits limits out anyway.
	c.api, err = gh.NewClient(gh.WithHTTPClient(c.rest.HTTP), gh.WithURLs(&base, &base),
		gh.WithUserAgent("tewake"), gh.WithDisableRateLimitCheck())
	if err != nil {
		return nil, fmt.Errorf("set up the GitHub client: %w", err)
	}
	return c, nil
}

// endpoints returns the address below which both of a site's APIs lie, and that
// of its REST API.
func endpoints(site *url.URL) (root *url.URL, base string) {
	host := strings.TrimPrefix(strings.ToLower(site.Hostname()), "www.")
	if host == "github.com" || strings.HasSuffix(host, ".ghe.com") {
		root = &url.URL{Scheme: "https", Host: "api." + host, Path: "/"}
		return root, root.String()
	}
	root = site.JoinPath("api/")
	return root, root.JoinPath("v3/").String()
}

// path returns an address in the repository, relative to the REST API.
func (c *client) path(format string, args ...any) string {
	return fmt.Sprintf("repos/%s/%s/", c.owner, c.name) + fmt.Sprintf(format, args...)
}

// post makes a request for which the library has no method.
func (c *client) post(ctx context.Context, address string, in, out any) (*gh.Response, error) {
	r, err := c.api.NewRequest(ctx, http.MethodPost, address, in)
	if err != nil {
		return nil, err
	}
	return c.api.Do(r, out)
}

// all reads a list to its end. It goes on after any full page: an ETag covers only
// the body, so a cached page does not link to one that has come after it since.
func all[T any](read func(gh.ListOptions) ([]T, *gh.Response, error)) ([]T, error) {
	var items []T
	for page := 1; page <= maxPages; page++ {
		more, resp, err := read(gh.ListOptions{Page: page, PerPage: perPage})
		if err != nil {
			return nil, err
		}
		items = append(items, more...)
		if len(more) < perPage && resp.NextPage == 0 {
			return items, nil
		}
	}
	return nil, rest.Refuse("the list has more than %d pages", maxPages)
}

func (c *client) explain(ctx context.Context, action string, err error) error {
	return c.rest.Explain(ctx, action, cause(err))
}

// is reports whether err is a reply with one of the statuses, and no rate limit.
func is(err error, statuses ...int) bool { return rest.Is(cause(err), statuses...) }

// cause turns the library's errors for a reply into a *rest.StatusError.
func cause(err error) error {
	reply := func(resp *http.Response, reason string) error {
		return &rest.StatusError{Status: resp.StatusCode, Header: resp.Header, Reason: reason}
	}
	if e, ok := errors.AsType[*gh.ErrorResponse](err); ok {
		reason := e.Message
		for _, detail := range e.Errors {
			if detail.Message == "" {
				detail.Message = detail.Field + " is " + detail.Code
			}
			reason += ": " + detail.Message
		}
		return reply(e.Response, reason)
	}
	if e, ok := errors.AsType[*gh.RateLimitError](err); ok {
		return reply(e.Response, e.Message)
	}
	if e, ok := errors.AsType[*gh.AbuseRateLimitError](err); ok {
		return reply(e.Response, "secondary rate limit: "+e.Message)
	}
	if e, ok := errors.AsType[*gh.TwoFactorAuthError](err); ok {
		return reply(e.Response, e.Message)
	}
	if e, ok := errors.AsType[*gh.RedirectionError](err); ok {
		return reply(e.Response, "")
	}
	return err
}
