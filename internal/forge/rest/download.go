package rest

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const downloadTimeout = 5 * time.Minute

// Download copies what the API has at address to w, and nothing if that is gone.
// It follows redirects to any host, since forges keep logs in separate storage.
func (c *Client) Download(ctx context.Context, address string, w io.Writer) error {
	resp, err := get(ctx, transportFunc(c.authorize), address, func(*url.URL) bool { return true })
	if err != nil {
		return err
	}
	defer func() { _ = resp.Body.Close() }()
	switch err := Check(resp); {
	case Is(err, http.StatusNotFound, http.StatusGone):
		return nil
	case Is(err, http.StatusUnauthorized, http.StatusForbidden) && !c.inAPI(resp.Request.URL):
		return Refuse("the forge's storage answers: %v", err) // which says nothing of the token
	case err != nil:
		return err
	}
	_, err = io.Copy(writer{w}, resp.Body)
	return err
}

// DownloadText copies address to w if it is plain text that anyone may read on the
// forge's own host, and otherwise writes nothing. It is for addresses that others
// chose, so it sends no token: they could name anything that the user may read.
func (c *Client) DownloadText(ctx context.Context, address *url.URL, w io.Writer) error {
	if !c.onHost(address) {
		return nil
	}
	resp, err := get(ctx, http.DefaultTransport, address.String(), c.onHost)
	if err != nil {
		return err
	}
	defer func() { _ = resp.Body.Close() }()
	if resp.StatusCode >= 500 || resp.StatusCode == http.StatusTooManyRequests {
		return Check(resp)
	}
	if resp.StatusCode == http.StatusOK && strings.HasPrefix(resp.Header.Get("Content-Type"), "text/plain") {
		_, err = io.Copy(writer{w}, resp.Body)
	}
	return err
}

func get(ctx context.Context, transport http.RoundTripper, address string, follow func(*url.URL) bool) (*http.Response, error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	client := http.Client{
		Transport: transport,
		Timeout:   downloadTimeout,
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if len(via) > maxRedirects || !follow(next.URL) {
				return http.ErrUseLastResponse
			}
			return nil
		},
	}
	return client.Do(r)
}

// writer marks the errors of the caller's writer: a full disk is not the forge's failure.
type writer struct{ w io.Writer }

type writeError struct{ error }

func (w writer) Write(p []byte) (int, error) {
	n, err := w.w.Write(p)
	if err != nil {
		return n, writeError{err}
	}
	return n, nil
}
