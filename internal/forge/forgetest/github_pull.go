package forgetest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/forge"
)

// Pulls returns the pull requests, oldest first.
func (g *GitHub) Pulls() (pulls []forge.Pull) {
	g.locked(func() {
		for _, p := range g.pulls() {
			p.follow()
			pulls = append(pulls, forge.Pull{
				Number: p.number, ID: nodeID("pull", p.id), URL: g.page(p), State: p.state, Draft: p.draft,
				Title: p.title, Body: p.body, Base: p.base, Head: p.head, Conflicts: g.conflicts(p),
			})
		}
	})
	return pulls
}

// SetBody edits a pull request's body, as a person would.
func (g *GitHub) SetBody(pull int, body string) { g.with(pull, func(p *issue) { p.body = body }) }

// SetState closes, merges or reopens a pull request. It moves no branch.
func (g *GitHub) SetState(pull int, state forge.PullState) {
	g.with(pull, func(p *issue) {
		p.follow()
		p.state = state
	})
}

// ForbidDrafts refuses draft pull requests from now on, as some of GitHub's plans do.
func (g *GitHub) ForbidDrafts() { g.locked(func() { g.noDrafts = true }) }

func (g *GitHub) pulls() []*issue {
	return slices.DeleteFunc(slices.Clone(g.issues), func(i *issue) bool { return i.from == nil })
}

// follow moves an open pull request to the tip of its branch.
func (p *issue) follow() {
	if p.from != nil && p.state == forge.Open {
		p.head = cmp.Or(p.from.tip(p.branch), p.head)
	}
}

func (g *GitHub) conflicts(p *issue) bool {
	return p.state == forge.Open && g.repos[Owner].conflicts(p.base, p.from, p.head)
}

func (g *GitHub) onPull(handle issueHandler) http.HandlerFunc {
	return g.onIssue(func(w http.ResponseWriter, r *http.Request, p *issue) {
		if p.from == nil {
			notFound(w)
		} else {
			handle(w, r, p)
		}
	})
}

func (g *GitHub) listPulls(w http.ResponseWriter, r *http.Request) {
	g.mu.Lock()
	defer g.mu.Unlock()
	state, head := cmp.Or(r.URL.Query().Get("state"), "open"), r.URL.Query().Get("head")
	var items []object
	for _, p := range slices.Backward(g.pulls()) {
		// GitHub ignores a head that names no owner.
		if strings.Contains(head, ":") && head != p.from.owner+":"+p.branch {
			continue
		}
		if o := g.listedPullJSON(p); state == "all" || state == o["state"] {
			items = append(items, o)
		}
	}
	sendRead(w, r, page(w, r, items))
}

func (g *GitHub) createPull(w http.ResponseWriter, r *http.Request) {
	var in struct {
		Title, Body, Head, Base string
		Draft                   bool
	}
	if !decode(w, r, &in) {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	owner, branch, named := strings.Cut(in.Head, ":")
	if !named {
		owner, branch = Owner, in.Head
	}
	p := &issue{title: in.Title, body: in.Body, from: g.repos[owner], branch: branch, base: in.Base, draft: in.Draft}
	if p.from != nil {
		p.head = p.from.tip(branch)
	}
	twin := func(q *issue) bool { return q.state == forge.Open && q.from == p.from && q.branch == branch }
	switch {
	case p.title == "":
		invalid(w, object{"field": "title", "code": "missing_field"})
	case p.head == "":
		invalid(w, object{"field": "head", "code": "invalid"})
	case g.repos[Owner].tip(p.base) == "":
		invalid(w, object{"field": "base", "code": "invalid"})
	case slices.ContainsFunc(g.issues, twin):
		invalid(w, object{"code": "custom", "message": fmt.Sprintf("A pull request already exists for %s:%s.", owner, branch)})
	case g.repos[Owner].contains(p.base, p.from, p.head):
		invalid(w, object{"code": "custom", "message": fmt.Sprintf("No commits between %s and %s", p.base, branch)})
	case p.draft && g.noDrafts:
		invalid(w, object{"code": "custom", "message": "Draft pull requests are not supported in this repository."})
	default:
		o := g.pullJSON(g.add(p))
		o["mergeable"], o["mergeable_state"] = nil, "unknown" // GitHub works it out afterwards
		send(w, http.StatusCreated, o)
	}
}

func (g *GitHub) getPull(w http.ResponseWriter, r *http.Request, p *issue) {
	sendRead(w, r, g.pullJSON(p))
}

func (g *GitHub) editPull(w http.ResponseWriter, r *http.Request, p *issue) {
	in := struct{ Title, Body string }{p.title, p.body}
	if decode(w, r, &in) {
		p.title, p.body = in.Title, in.Body
		send(w, http.StatusOK, g.pullJSON(p))
	}
}

// graphQL knows one mutation, and tells it by its name alone.
func (g *GitHub) graphQL(w http.ResponseWriter, r *http.Request) {
	var in struct {
		Query     string
		Variables struct{ ID string }
	}
	if !decode(w, r, &in) {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	const mutation = "markPullRequestReadyForReview"
	for _, p := range g.pulls() {
		if nodeID("pull", p.id) == in.Variables.ID && strings.Contains(in.Query, mutation) {
			p.draft = false
			send(w, http.StatusOK, object{"data": object{mutation: object{"pullRequest": object{"isDraft": false}}}})
			return
		}
	}
	send(w, http.StatusOK, object{"errors": []object{{"type": "NOT_FOUND", "message": "Could not resolve to a node with that ID."}}})
}

func (g *GitHub) listedPullJSON(p *issue) object {
	p.follow()
	side := func(r *repository, branch, commit string) object {
		return object{"label": r.owner + ":" + branch, "ref": branch, "sha": commit, "repo": g.repoJSON(r), "user": g.userJSON(r.owner)}
	}
	o := g.issueJSON(p, "pull", "comments commits diff issue patch review_comment review_comments statuses")
	o["head"], o["base"] = side(p.from, p.branch, p.head), side(g.repos[Owner], p.base, g.repos[Owner].tip(p.base))
	o["draft"], o["author_association"] = p.draft, "MEMBER"
	o["_links"] = g.links("comments commits html issue review_comment review_comments self statuses")
	fill(o, nil, "auto_merge merge_commit_sha merged_at")
	if p.state == forge.Merged {
		o["merged_at"] = p.created
	}
	return o
}

func (g *GitHub) pullJSON(p *issue) object {
	o := g.listedPullJSON(p)
	o["merged"], o["merged_by"], o["maintainer_can_modify"] = p.state == forge.Merged, nil, false
	fill(o, 0, "additions changed_files comments commits deletions review_comments")
	switch {
	case p.state != forge.Open:
		o["mergeable"], o["mergeable_state"] = nil, "unknown"
	case g.conflicts(p):
		o["mergeable"], o["mergeable_state"] = false, "dirty"
	default:
		o["mergeable"], o["mergeable_state"] = true, "clean"
	}
	return o
}

// SetBase retargets a pull request.
func (g *GitHub) SetBase(pull int, base string) { g.with(pull, func(p *issue) { p.base = base }) }
