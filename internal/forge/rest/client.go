// Package rest is the HTTP that the forge adapters share. It keeps the token on
// the forge's API, bounds every request, makes repeated reads conditional, and
// sorts failures into the kinds of forge.Error.
package rest

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/forge"
)

const (
	requestTimeout = time.Minute
	maxRedirects   = 5
)

// Client talks to one forge. It is safe for concurrent use.
type Client struct {
	// HTTP is for the API. It follows a redirect only within the API, and only if
	// the method stays the same.
	HTTP *http.Client

	api   *url.URL
	token string
}

// Site checks o and returns the forge's web address, with a slash at its end.
func Site(o forge.Options) (*url.URL, error) {
	site, err := url.Parse(strings.TrimRight(o.URL, "/") + "/")
	switch {
	// The address is not repeated, since it may hold a password.
	case err != nil || site.Scheme != "https" && site.Scheme != "http" || site.Hostname() == "":
		return nil, errors.New("read the forge's address: it must begin with https:// or http:// and a host")
	case site.User != nil || site.RawQuery != "" || site.Fragment != "":
		return nil, errors.New("read the forge's address: it must hold no login, query or fragment")
	case o.Token == "" || strings.ContainsFunc(o.Token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return nil, errors.New("read the forge's token: it must be one word of ASCII")
	}
	for _, repo := range []forge.Repo{o.Repo, o.Head} {
		if !isSegment(repo.Owner) || !isSegment(repo.Name) {
			return nil, fmt.Errorf("read the repository's name: %q is not OWNER/NAME", repo.Owner+"/"+repo.Name)
		}
	}
	return site, nil
}

// isSegment reports whether s can stand in a URL's path as it is.
func isSegment(s string) bool {
	return s != "" && s != "." && s != ".." && url.PathEscape(s) == s
}

// New returns a client that sends token to the addresses below api, whose path
// ends in a slash, and to no others.
func New(api *url.URL, token string) *Client {
	c := &Client{api: api, token: token}
	c.HTTP = &http.Client{
		Transport: newCache(transportFunc(c.authorize), cacheSize),
		Timeout:   requestTimeout,
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			// After a 301 or 302 a write would go on as a GET, and seem to succeed.
			if len(via) > maxRedirects || !c.inAPI(next.URL) || next.Method != via[0].Method {
				return http.ErrUseLastResponse
			}
			return nil
		},
	}
	return c
}

// authorize adds the token anew at each hop of a request. http.Client would pass
// a header on to other ports and to subdomains.
func (c *Client) authorize(r *http.Request) (*http.Response, error) {
	if c.inAPI(r.URL) {
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", "Bearer "+c.token)
	}
	return http.DefaultTransport.RoundTrip(r)
}

func (c *Client) inAPI(u *url.URL) bool {
	return c.onHost(u) && strings.HasPrefix(path.Clean("/"+u.Path)+"/", c.api.Path)
}

func (c *Client) onHost(u *url.URL) bool {
	return u.Scheme == c.api.Scheme && strings.EqualFold(u.Hostname(), c.api.Hostname()) && port(u) == port(c.api)
}

func port(u *url.URL) string {
	switch {
	case u.Port() != "":
		return u.Port()
	case u.Scheme == "https":
		return "443"
	}
	return "80"
}

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }
