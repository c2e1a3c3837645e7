package github

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/forge/rest"
)

func (c *client) FindPull(ctx context.Context, branch string) (forge.Pull, error) {
	pulls, err := all(func(page gh.ListOptions) ([]*gh.PullRequest, *gh.Response, error) {
		return c.api.PullRequests.List(ctx, c.owner, c.name, &gh.PullRequestListOptions{
			State: "all", Head: c.head.Owner + ":" + branch, Sort: "created", Direction: "desc", ListOptions: page,
		})
	})
	if err != nil {
		return forge.Pull{}, c.explain(ctx, "look for the pull request of "+branch, err)
	}
	var newest forge.Pull
	for _, p := range pulls {
		switch {
		case p.GetHead().GetRef() != branch || !c.fromHead(p):
		case p.GetState() == "open":
			return c.Pull(ctx, p.GetNumber()) // a list does not tell of conflicts
		case newest.Number == 0:
			newest = pullOf(p)
		}
	}
	return newest, nil
}

func (c *client) forked() bool {
	return !strings.EqualFold(c.head.Owner, c.owner) || !strings.EqualFold(c.head.Name, c.name)
}

// fromHead reports whether p's branch is in the head repository. One owner may
// have both a repository and its fork.
func (c *client) fromHead(p *gh.PullRequest) bool {
	from := p.GetHead().GetRepo()
	if c.forked() {
		return strings.EqualFold(from.GetFullName(), c.head.Owner+"/"+c.head.Name)
	}
	return from.GetID() == p.GetBase().GetRepo().GetID() // true after a rename too
}

func (c *client) Pull(ctx context.Context, number int) (forge.Pull, error) {
	p, _, err := c.api.PullRequests.Get(ctx, c.owner, c.name, number)
	if err != nil {
		return forge.Pull{}, c.explain(ctx, fmt.Sprintf("read pull request #%d", number), err)
	}
	return pullOf(p), nil
}

func (c *client) OpenPull(ctx context.Context, p forge.NewPull) (forge.Pull, error) {
	request := gh.CreatePullRequest{Head: p.Branch, Base: p.Base, Title: &p.Title, Body: &p.Body, Draft: &p.Draft}
	if c.forked() {
		request.Head = c.head.Owner + ":" + p.Branch
		request.HeadRepo = new(c.head.Owner + "/" + c.head.Name)
	}
	opened, _, err := c.api.PullRequests.Create(ctx, c.owner, c.name, request)
	if p.Draft && is(err, http.StatusUnprocessableEntity) && strings.Contains(cause(err).Error(), "Draft pull requests are not supported") {
		p.Draft = false
		return c.OpenPull(ctx, p)
	}
	if err != nil {
		return forge.Pull{}, c.explain(ctx, "open a pull request for "+p.Branch, err)
	}
	return pullOf(opened), nil
}

func (c *client) EditPull(ctx context.Context, p forge.Pull) error {
	_, _, err := c.api.PullRequests.Edit(ctx, c.owner, c.name, p.Number, &gh.PullRequest{Title: &p.Title, Body: &p.Body})
	return c.explain(ctx, fmt.Sprintf("edit pull request #%d", p.Number), err)
}

// The REST API cannot end a draft.
const markReady = `mutation($id: ID!) { markPullRequestReadyForReview(input: {pullRequestId: $id}) { pullRequest { isDraft } } }`

func (c *client) MarkReady(ctx context.Context, p forge.Pull) error {
	var reply struct {
		Errors []struct{ Type, Message string }
	}
	resp, err := c.post(ctx, c.graphQL, map[string]any{"query": markReady, "variables": map[string]string{"id": p.ID}}, &reply)
	if err == nil && len(reply.Errors) > 0 {
		first := reply.Errors[0]
		err = &rest.StatusError{Status: statusOf(first.Type), Header: resp.Header, Reason: first.Message}
	}
	return c.explain(ctx, fmt.Sprintf("mark pull request #%d ready", p.Number), err)
}

// statusOf returns the status that REST gives to a type of GraphQL error. GraphQL
// itself answers 200.
func statusOf(errorType string) int {
	switch errorType {
	case "RATE_LIMITED", "RATE_LIMIT":
		return http.StatusTooManyRequests
	case "FORBIDDEN", "INSUFFICIENT_SCOPES":
		return http.StatusForbidden
	case "NOT_FOUND":
		return http.StatusNotFound
	case "INTERNAL", "SERVICE_UNAVAILABLE":
		return http.StatusServiceUnavailable
	}
	return http.StatusUnprocessableEntity
}

func pullOf(p *gh.PullRequest) forge.Pull {
	state := forge.Closed
	switch {
	case p.GetState() == "open":
		state = forge.Open
	case p.MergedAt != nil:
		state = forge.Merged
	}
	return forge.Pull{
		Number: p.GetNumber(), ID: p.GetNodeID(), URL: p.GetHTMLURL(), State: state, Draft: p.GetDraft(),
		Title: p.GetTitle(), Body: p.GetBody(), Base: p.GetBase().GetRef(), Head: p.GetHead().GetSHA(),
		// Mergeable is null while GitHub works it out.
		Conflicts: state == forge.Open && p.Mergeable != nil && !*p.Mergeable,
	}
}
