package gitea

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/forge"
)

type comment struct {
	ID      int64
	User    user
	Body    string
	URL     string    `json:"html_url"`
	Created time.Time `json:"created_at"`

	// Of a comment on a line, which is either of the new file or of the old:
	Path    string
	NewLine int    `json:"position"`
	OldLine int    `json:"original_position"`
	Hunk    string `json:"diff_hunk"`
}

func (m comment) export(kind string) forge.Comment {
	return forge.Comment{
		ID: fmt.Sprintf("%s-%d", kind, m.ID), Author: m.User.Login, Body: m.Body, URL: m.URL, At: m.Created,
		Path: m.Path, Line: cmp.Or(m.NewLine, m.OldLine), Hunk: m.Hunk,
	}
}

type review struct {
	comment
	State     string
	Submitted time.Time `json:"submitted_at"`
	Lines     int       `json:"comments_count"`
}

func (c *client) Comments(ctx context.Context, pull int) ([]forge.Comment, error) {
	action := fmt.Sprintf("read the comments of pull request #%d", pull)
	// Reviews come first: for a number that does not exist, the other list answers 500.
	reviews, err := c.reviews(ctx, pull)
	if err != nil {
		return nil, c.rest.Explain(ctx, action, err)
	}
	comments, err := c.conversation(ctx, pull)
	if err != nil {
		return nil, c.rest.Explain(ctx, action, err)
	}
	return forge.InOrder(append(comments, reviews...)), nil
}

// conversation returns the plain comments of an issue or a pull request.
func (c *client) conversation(ctx context.Context, number int) ([]forge.Comment, error) {
	list, err := all[comment](ctx, c, c.path("issues/%d/comments", number))
	var comments []forge.Comment
	for _, m := range list {
		comments = append(comments, m.export("comment"))
	}
	return comments, err
}

// reviews returns the texts and line comments of the submitted reviews. The token
// is the user's, so it also sees the review that they are still writing.
func (c *client) reviews(ctx context.Context, pull int) ([]forge.Comment, error) {
	reviews, err := all[review](ctx, c, c.path("pulls/%d/reviews", pull))
	if err != nil {
		return nil, err
	}
	var texts []forge.Comment
	var lines []comment
	for _, r := range reviews {
		if r.State == "PENDING" {
			continue
		}
		if strings.TrimSpace(r.Body) != "" {
			r.Created = r.Submitted
			texts = append(texts, r.export("review"))
		}
		if r.Lines > 0 {
			var more []comment
			if err := c.get(ctx, c.path("pulls/%d/reviews/%d/comments", pull, r.ID), &more); err != nil {
				return nil, err
			}
			lines = append(lines, more...)
		}
	}
	return append(texts, threaded(lines)...), nil
}

// threaded joins the comments of each line into a thread, as Gitea's pages do.
func threaded(lines []comment) []forge.Comment {
	type place struct {
		path             string
		newLine, oldLine int
	}
	slices.SortFunc(lines, func(a, b comment) int { return cmp.Compare(a.ID, b.ID) })
	threads := map[place]string{}
	var comments []forge.Comment
	for _, m := range lines {
		out, at := m.export("line"), place{m.Path, m.NewLine, m.OldLine}
		threads[at] = cmp.Or(threads[at], out.ID)
		out.Thread = threads[at]
		comments = append(comments, out)
	}
	return comments
}

// Reply never posts in a thread. The API can do that only by submitting a review,
// which would publish the user's own pending review with it.
func (c *client) Reply(ctx context.Context, pull int, _ forge.Comment, body string) error {
	_, err := c.do(ctx, http.MethodPost, c.path("issues/%d/comments", pull), map[string]string{"body": body}, nil)
	return c.rest.Explain(ctx, fmt.Sprintf("reply on pull request #%d", pull), err)
}

func (c *client) Issue(ctx context.Context, number int) (forge.Issue, error) {
	action := fmt.Sprintf("read issue #%d", number)
	var issue struct {
		URL         string `json:"html_url"`
		Title, Body string
	}
	if err := c.get(ctx, c.path("issues/%d", number), &issue); err != nil {
		return forge.Issue{}, c.rest.Explain(ctx, action, err)
	}
	comments, err := c.conversation(ctx, number)
	if err != nil {
		return forge.Issue{}, c.rest.Explain(ctx, action, err)
	}
	return forge.Issue{Number: number, URL: issue.URL, Title: issue.Title, Body: issue.Body, Comments: forge.InOrder(comments)}, nil
}
