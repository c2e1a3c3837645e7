package web

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/text"
)

const maxForm = 2 << 20

// form handles what a form posts. Its reply is a sentence for the user.
type form func(run string, fields url.Values) (outcome string, err error)

func (f form) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	if err := r.ParseForm(); err != nil {
		http.Error(w, fmt.Sprintf("The form cannot be read, or is over %d MiB: %v.", maxForm>>20, err), http.StatusBadRequest)
		return
	}
	outcome, err := f(r.PostForm.Get("run"), r.PostForm)
	if err != nil {
		http.Error(w, text.Printable(fault.Explain(err)), statusOf(err, http.StatusUnprocessableEntity))
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = fmt.Fprintln(w, text.Printable(outcome)) // the browser may have gone
}

func (s *Server) answer(ref string, fields url.Values) (string, error) {
	run, err := s.app.Status(ref)
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(run.Questions, func(q status.Question) bool { return q.ID == fields.Get("question") })
	if i < 0 {
		return "", fault.New("%s has no open question %q", run.ID, fields.Get("question")).Remedy("It may have been answered elsewhere.")
	}
	q, reply := run.Questions[i], app.Reply{Words: typed(fields)}
	// An option comes by its place, since a page does not show an agent's text byte for byte.
	if fields.Has("option") {
		n, err := strconv.Atoi(fields.Get("option"))
		if err != nil || n < 0 || n >= len(q.Options) {
			return "", fault.New("%s has no option number %q", q.ID, fields.Get("option")).Remedy("Load the page again.")
		}
		reply.Option = q.Options[n]
	}
	if run, err = s.app.Answer(ref, q.ID, reply, journal.ByWeb); err != nil {
		return "", err
	}
	return s.recorded(run), nil
}

func (s *Server) feedback(ref string, fields url.Values) (string, error) {
	run, err := s.app.Feedback(ref, typed(fields), journal.ByWeb)
	if err != nil {
		return "", err
	}
	return s.recorded(run), nil
}

func typed(fields url.Values) string { return strings.ReplaceAll(fields.Get("text"), "\r\n", "\n") }

func (s *Server) resumeRun(ref string, _ url.Values) (string, error) {
	run, err := s.app.Status(ref)
	if err == nil {
		err = s.goOn(run)
	}
	return "The run goes on.", err
}

// recorded follows a message that has been stored, so nothing here is an error:
// the user must not send it again.
func (s *Server) recorded(run status.Run) string {
	if err := s.goOn(run); err != nil {
		return "Recorded, but the run could not go on: " + fault.Explain(err)
	}
	return "Recorded. The run goes on."
}

func (s *Server) goOn(run status.Run) error {
	return s.app.GoOn(run, func() error { return s.resume(run.ID) })
}
