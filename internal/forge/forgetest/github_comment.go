package forgetest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/forge"
)

type commentKind string

// The kinds of comment, named as the adapter's IDs begin.
const (
	plain  commentKind = "comment"
	review commentKind = "review"
	onLine commentKind = "line"
)

type comment struct {
	kind        commentKind
	id          int64
	login, body string
	at          time.Time
	pending     bool

	// Of a comment on a line:
	path            string
	line            int
	review, replyTo int64
}

// Grant gives an account write access.
func (g *GitHub) Grant(login string) { g.locked(func() { g.writers[login] = true }) }

// Revoke takes write access away. Without it, Me cannot look up anyone's rights.
func (g *GitHub) Revoke(login string) { g.locked(func() { delete(g.writers, login) }) }

// AddComment comments on a pull request or an issue.
func (g *GitHub) AddComment(pull int, login, body string) {
	g.with(pull, func(p *issue) { g.post(p, comment{kind: plain, login: login, body: body}) })
}

// AddReview submits a review.
func (g *GitHub) AddReview(pull int, login, body string) {
	g.with(pull, func(p *issue) { g.post(p, comment{kind: review, login: login, body: body}) })
}

// AddLineComment comments on a line, in its thread if it has one.
func (g *GitHub) AddLineComment(pull int, login, path string, line int, body string) {
	g.with(pull, func(p *issue) {
		c := comment{login: login, body: body, path: path, line: line}
		if i := slices.IndexFunc(p.comments, func(c comment) bool { return !c.pending && c.path == path && c.line == line }); i >= 0 {
			c.replyTo = p.comments[i].id
		}
		g.postOnLine(p, c, "")
	})
}

// AddPendingReview has Me begin a review, with body as its text and on a line.
func (g *GitHub) AddPendingReview(pull int, path string, line int, body string) {
	g.with(pull, func(p *issue) {
		g.postOnLine(p, comment{login: Me, body: body, path: path, line: line, pending: true}, body)
	})
}

// Comments returns what the adapter should: all that is published, oldest first.
func (g *GitHub) Comments(pull int) (comments []forge.Comment) {
	g.with(pull, func(p *issue) {
		for _, c := range p.comments {
			if c.pending || c.kind == review && c.body == "" {
				continue
			}
			out := forge.Comment{ID: fmt.Sprintf("%s-%d", c.kind, c.id), Author: c.login, Body: c.body, URL: g.anchor(p, c), At: c.at}
			if c.kind == onLine {
				out.Path, out.Line, out.Hunk = c.path, c.line, c.hunk()
				out.Thread = fmt.Sprintf("%s-%d", onLine, cmp.Or(c.replyTo, c.id))
			}
			comments = append(comments, out)
		}
	})
	return comments
}

func (g *GitHub) post(p *issue, c comment) comment {
	c.id, c.at = g.nextID(), g.tick()
	p.comments = append(p.comments, c)
	return c
}

// postOnLine posts c in a review of its own, as GitHub does.
func (g *GitHub) postOnLine(p *issue, c comment, reviewText string) comment {
	c.kind, c.review = onLine, g.post(p, comment{kind: review, login: c.login, body: reviewText, pending: c.pending}).id
	return g.post(p, c)
}

func (c comment) hunk() string { return fmt.Sprintf("@@ -0,0 +%d @@", c.line) }

func (g *GitHub) anchor(p *issue, c comment) string {
	return fmt.Sprintf("%s#%s-%d", g.page(p), c.kind, c.id)
}

func (g *GitHub) listComments(kind commentKind) issueHandler {
	return func(w http.ResponseWriter, r *http.Request, p *issue) {
		var items []object
		for _, c := range p.comments {
			if c.kind == kind {
				items = append(items, g.commentJSON(p, c))
			}
		}
		sendRead(w, r, page(w, r, items))
	}
}

func (g *GitHub) createComment(w http.ResponseWriter, r *http.Request, p *issue) {
	var in struct{ Body string }
	if decode(w, r, &in) {
		send(w, http.StatusCreated, g.commentJSON(p, g.post(p, comment{kind: plain, login: Me, body: in.Body})))
	}
}

func (g *GitHub) createReply(w http.ResponseWriter, r *http.Request, p *issue) {
	var in struct{ Body string }
	if !decode(w, r, &in) {
		return
	}
	// Only the first comment of a thread takes replies.
	i := slices.IndexFunc(p.comments, func(c comment) bool { return c.kind == onLine && c.replyTo == 0 && c.id == pathID(r, "id") })
	if i < 0 {
		notFound(w)
		return
	}
	first := p.comments[i]
	reply := g.postOnLine(p, comment{login: Me, body: in.Body, path: first.path, line: first.line, replyTo: first.id}, "")
	send(w, http.StatusCreated, g.commentJSON(p, reply))
}

func (g *GitHub) getPermission(w http.ResponseWriter, r *http.Request) {
	g.mu.Lock()
	defer g.mu.Unlock()
	login, permission := r.PathValue("login"), "read"
	if g.writers[login] {
		permission = "write"
	}
	switch {
	case !g.writers[Me]:
		fail(w, http.StatusForbidden, "Must have push access to view collaborator permission.")
	case strings.HasSuffix(login, "[bot]"):
		fail(w, http.StatusNotFound, login+" is not a user")
	default:
		sendRead(w, r, object{"permission": permission, "role_name": permission, "user": g.userJSON(login)})
	}
}

func (g *GitHub) commentJSON(p *issue, c comment) object {
	var o object
	switch c.kind {
	case plain:
		o = g.entity("comment", c.id, "issue")
		fill(o, c.at, "created_at updated_at")
	case review:
		o = g.entity("review", c.id, "pull_request")
		delete(o, "url")
		o["state"], o["commit_id"], o["_links"] = "PENDING", nil, g.links("html pull_request")
		if !c.pending {
			o["state"], o["submitted_at"] = "COMMENTED", c.at
		}
	case onLine:
		o = g.entity("line", c.id, "pull_request")
		o["pull_request_review_id"], o["_links"] = c.review, g.links("html pull_request self")
		o["path"], o["diff_hunk"] = c.path, c.hunk()
		fill(o, c.line, "line original_line")
		fill(o, p.head, "commit_id original_commit_id")
		fill(o, c.at, "created_at updated_at")
		if c.replyTo != 0 {
			o["in_reply_to_id"] = c.replyTo
		}
	}
	o["user"], o["body"], o["html_url"], o["author_association"] = g.userJSON(c.login), c.body, g.anchor(p, c), "NONE"
	return o
}
