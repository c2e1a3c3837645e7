//go:build e2e

package gitea

import (
	"cmp"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/forge"
)

// Pull is a pull request as Gitea has it, read without tewake's adapter.
type Pull struct {
	Number        int
	Title, Body   string // a draft's title keeps its prefix
	State         string // "open" or "closed"
	Draft, Merged bool
	Base, Head    struct{ Ref, SHA string }
}

// Pulls returns the pull requests in any state, oldest first.
func (r *Repo) Pulls(t testing.TB) []Pull {
	t.Helper()
	pulls, err := list[Pull](r, r.Path("pulls?state=all&sort=oldest&"))
	must(t, err)
	for i, p := range pulls { // a list's head commit lags behind a push
		r.server.Admin.Do(t, http.MethodGet, r.Path("pulls/%d", p.Number), nil, &pulls[i])
	}
	return pulls
}

// SetBody edits a pull request's body as Maintainer.
func (r *Repo) SetBody(t testing.TB, pull int, body string) {
	t.Helper()
	r.server.Maintainer.Do(t, http.MethodPatch, r.Path("pulls/%d", pull), Fields{"body": body}, nil)
}

// SetState closes, reopens or really merges a pull request as Maintainer.
func (r *Repo) SetState(t testing.TB, pull int, state forge.PullState) {
	t.Helper()
	u := r.server.Maintainer
	if state != forge.Merged {
		u.Do(t, http.MethodPatch, r.Path("pulls/%d", pull), Fields{"state": state}, nil)
		return
	}
	// Gitea refuses while its trial merge is under way.
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		var p struct{ Mergeable bool }
		if u.Do(t, http.MethodGet, r.Path("pulls/%d", pull), nil, &p); p.Mergeable {
			break
		}
	}
	u.Do(t, http.MethodPost, r.Path("pulls/%d/merge", pull), Fields{"Do": "merge"}, nil)
}

// AddIssue opens an issue as u and returns its number.
func (r *Repo) AddIssue(t testing.TB, u *User, title, body string) int {
	t.Helper()
	var issue struct{ Number int }
	u.Do(t, http.MethodPost, r.Path("issues"), Fields{"title": title, "body": body}, &issue)
	return issue.Number
}

// AddComment comments on a pull request or an issue as u.
func (r *Repo) AddComment(t testing.TB, pull int, u *User, body string) {
	t.Helper()
	u.Do(t, http.MethodPost, r.Path("issues/%d/comments", pull), Fields{"body": body}, nil)
}

// AddReview submits a review as u.
func (r *Repo) AddReview(t testing.TB, pull int, u *User, body string) {
	t.Helper()
	u.Do(t, http.MethodPost, r.Path("pulls/%d/reviews", pull), Fields{"event": "COMMENT", "body": body}, nil)
}

// AddLineComment submits a review as u that has only a comment on a line.
func (r *Repo) AddLineComment(t testing.TB, pull int, u *User, path string, line int, body string) {
	t.Helper()
	u.Do(t, http.MethodPost, r.Path("pulls/%d/reviews", pull), Fields{"event": "COMMENT", "comments": onLine(path, line, body)}, nil)
}

// AddPendingReview has u begin a review, with body as its text and on a line.
func (r *Repo) AddPendingReview(t testing.TB, pull int, u *User, path string, line int, body string) {
	t.Helper()
	u.Do(t, http.MethodPost, r.Path("pulls/%d/reviews", pull), Fields{"event": "PENDING", "body": body, "comments": onLine(path, line, body)}, nil)
}

func onLine(path string, line int, body string) []Fields {
	return []Fields{{"path": path, "new_position": line, "body": body}}
}

// Comment is a plain comment.
type Comment struct{ Author, Body string }

// Comments returns the plain comments of a pull request, oldest first. On Gitea,
// all of tewake's replies are such.
func (r *Repo) Comments(t testing.TB, pull int) []Comment {
	t.Helper()
	type listed struct {
		ID   int64
		User struct{ Login string }
		Body string
	}
	var all []listed // this list has no pages
	r.server.Admin.Do(t, http.MethodGet, r.Path("issues/%d/comments", pull), nil, &all)
	slices.SortFunc(all, func(a, b listed) int { return cmp.Compare(a.ID, b.ID) })
	var comments []Comment
	for _, c := range all {
		comments = append(comments, Comment{c.User.Login, c.Body})
	}
	return comments
}
