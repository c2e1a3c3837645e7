package forgetest

import (
	"net/http"
	"strconv"
	"time"
)

type limit struct {
	until     time.Time
	secondary bool
}

// SetExpired sets whether the token is refused.
func (g *GitHub) SetExpired(expired bool) { g.locked(func() { g.expired = expired }) }

// RateLimit answers requests with the primary rate limit until the given time, which
// the replies round up to a whole second. The zero time lifts any limit.
func (g *GitHub) RateLimit(until time.Time) { g.locked(func() { g.limit = limit{until: until} }) }

// SecondaryRateLimit is RateLimit for the limit on bursts, which sends Retry-After.
func (g *GitHub) SecondaryRateLimit(until time.Time) {
	g.locked(func() { g.limit = limit{until: until, secondary: true} })
}

// FailNext answers the next n requests with 502. They have no effect.
func (g *GitHub) FailNext(n int) { g.locked(func() { g.failures = n }) }

// refuse answers r if a fault applies to it, and reports whether it did.
func (g *GitHub) refuse(w http.ResponseWriter, r *http.Request) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	const almostSecond = time.Second - 1
	header := w.Header()
	header.Set("X-RateLimit-Remaining", "4999")
	header.Set("X-RateLimit-Reset", strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10))
	left := time.Until(g.limit.until)
	switch {
	case g.failures > 0:
		g.failures--
		fail(w, http.StatusBadGateway, "Server Error")
	case g.expired || r.Header.Get("Authorization") != "Bearer "+g.Token:
		fail(w, http.StatusUnauthorized, "Bad credentials")
	case left > 0 && g.limit.secondary:
		header.Set("Retry-After", strconv.Itoa(int((left+almostSecond)/time.Second)))
		fail(w, http.StatusForbidden, "You have exceeded a secondary rate limit.")
	case left > 0:
		header.Set("X-RateLimit-Remaining", "0")
		header.Set("X-RateLimit-Reset", strconv.FormatInt(g.limit.until.Add(almostSecond).Unix(), 10))
		fail(w, http.StatusForbidden, "API rate limit exceeded")
	default:
		return false
	}
	return true
}
