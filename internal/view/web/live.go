package web

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
)

const (
	// lookEvery is how often a stream looks for a change in the journal.
	lookEvery = 80 * time.Millisecond
	// Files, logs and the clock change without the journal. For those a page is drawn
	// again after this many times the time that it took, and a second at least.
	idleFactor = 500
)

// followed is a run that some page has shown. All pages share its reading.
type followed struct {
	watcher  *app.Watcher
	readings int
}

// look returns a run's Detail, and a number that differs whenever that may.
func (s *Server) look(run int) (status.Detail, int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.followed[run]
	if f == nil {
		watcher, err := s.app.Watch(strconv.Itoa(run))
		if err != nil {
			return status.Detail{}, 0, err
		}
		f = &followed{watcher: watcher}
		s.followed[run] = f
	}
	d, changed, err := f.watcher.Look()
	if err != nil {
		delete(s.followed, run) // so that the next look reads all again
	} else if changed {
		f.readings++
	}
	return d, f.readings, err
}

// revision differs whenever what the journal has for a place may.
type revision struct {
	journal  journal.Version
	readings int
	failed   bool
}

func (s *Server) revision(at place) (r revision) {
	var err error
	if at.Run == 0 {
		r.journal, err = s.app.Version()
	} else {
		_, r.readings, err = s.look(at.Run)
	}
	r.failed = err != nil // the page says why
	return r
}

func (s *Server) page(ctx context.Context, at place) *page {
	p := &page{ctx: ctx, app: s.app, At: at, token: s.token, now: time.Now()}
	if at.Run != 0 {
		p.Detail, _, p.Problem = s.look(at.Run)
	} else {
		p.runs, p.Problem = s.app.Statuses()
	}
	return p
}

// stream sends a place's page as a server-sent event: at once, and whenever it differs.
func (s *Server) stream(w http.ResponseWriter, r *http.Request) {
	ctx, at := r.Context(), placeOf(r.URL.Query())
	w.Header().Set("Content-Type", "text/event-stream")
	var (
		seen  revision
		sent  string
		stale time.Time
	)
	for {
		pause := lookEvery
		if now := s.revision(at); now != seen || time.Now().After(stale) {
			began := time.Now()
			html, err := render("body", s.page(ctx, at))
			took := time.Since(began)
			if err == nil && html != sent {
				if _, err = fmt.Fprintf(w, "data: %s\n\n", strings.ReplaceAll(html, "\n", "\ndata: ")); err == nil {
					err = http.NewResponseController(w).Flush()
				}
			}
			if err != nil {
				return // the script says that it has lost touch, and tries again
			}
			seen, sent, stale = now, html, time.Now().Add(max(time.Second, idleFactor*took))
			pause = max(pause, took) // a busy run's page takes half a core at most
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}
