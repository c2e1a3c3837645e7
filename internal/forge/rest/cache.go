package rest

import (
	"bytes"
	"container/list"
	"fmt"
	"io"
	"net/http"
	"sync"
)

const (
	cacheSize = 16 << 20
	maxReply  = 32 << 20
)

var errTooLarge = fmt.Errorf("the reply is larger than %d MiB", maxReply>>20)

// cache is a transport that repeats a read with the ETag of its last reply. It
// never answers without asking, whatever Cache-Control allows: the caller polls.
type cache struct {
	next http.RoundTripper

	mu     sync.Mutex
	room   int // bytes
	recent list.List
	byURL  map[string]*list.Element
}

// reply is not changed once it is stored.
type reply struct {
	url    string
	header http.Header
	body   []byte
}

// size allows 2 KiB for the header, so that small replies are bounded too.
func (r *reply) size() int { return len(r.url) + len(r.body) + 2<<10 }

func newCache(next http.RoundTripper, size int) *cache {
	return &cache{next: next, room: size, byURL: map[string]*list.Element{}}
}

func (c *cache) RoundTrip(r *http.Request) (*http.Response, error) {
	read := r.Method == http.MethodGet
	var last *reply
	if read {
		last = c.get(r.URL.String())
	}
	if last != nil {
		r = r.Clone(r.Context())
		r.Header.Set("If-None-Match", last.header.Get("ETag"))
	}
	resp, err := c.next.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
	_ = resp.Body.Close()
	switch {
	case err != nil:
		return nil, err
	case len(body) > maxReply:
		return nil, errTooLarge
	case last != nil && resp.StatusCode == http.StatusNotModified:
		resp.StatusCode, resp.Status = http.StatusOK, "200 OK"
		resp.Header, body = last.header.Clone(), last.body
	case read && resp.StatusCode == http.StatusOK && resp.Header.Get("ETag") != "":
		c.put(&reply{url: r.URL.String(), header: resp.Header.Clone(), body: body})
	}
	resp.Body, resp.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return resp, nil
}

func (c *cache) get(url string) *reply {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.byURL[url]
	if e == nil {
		return nil
	}
	c.recent.MoveToFront(e)
	return e.Value.(*reply)
}

// put stores r, and makes room by dropping what was read longest ago.
func (c *cache) put(r *reply) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.byURL[r.url]; e != nil {
		c.drop(e)
	}
	c.byURL[r.url] = c.recent.PushFront(r)
	c.room -= r.size()
	for c.room < 0 {
		c.drop(c.recent.Back())
	}
}

func (c *cache) drop(e *list.Element) {
	r := c.recent.Remove(e).(*reply)
	delete(c.byURL, r.url)
	c.room += r.size()
}
