package remote

import (
	"cmp"
	"context"
	"slices"

	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/git"
)

// Route is the names that a delivery needs. It is stored.
type Route struct {
	Remote     string `json:"remote,omitempty"`
	BaseRemote string `json:"base_remote,omitempty"`
	// Base is empty if the remote has no commit yet.
	Base string `json:"base,omitempty"`
	// Trunks holds the branches that only ever get work through a pull request.
	Trunks  []string `json:"trunks,omitempty"`
	NoForge string   `json:"no_forge,omitempty"` // why no pull request can be made
}

// Wish is what is asked of a route. Any name may be empty.
type Wish struct {
	Base, Branch string // as the user gave them
	// LastBase is that of the run's pull request, and LastBranch the branch that its
	// work already goes to.
	LastBase, LastBranch string
	// From is where the user's checkout stood when the run began.
	From git.Position
}

// Route finds where work goes. A branch that has an open pull request keeps its
// base: merging another in could not be undone.
func (r *Remote) Route(ctx context.Context, w Wish) (Route, error) {
	route := Route{Remote: r.Push.Name, BaseRemote: r.Base.Name, Base: cmp.Or(w.Base, w.LastBase), NoForge: r.NoForge}
	if route.Remote == "" {
		return Route{NoForge: "the repository has no remote"}, nil
	}
	heads, err := r.list(ctx, r.Base.Name)
	if err != nil {
		return route, err
	}
	target := cmp.Or(w.Branch, w.LastBranch)
	if r.Forge != nil && target != "" && target != heads.Default && target != w.Base {
		pull, err := r.Forge.FindPull(ctx, target)
		switch {
		case err != nil:
			return route, err
		case pull.State != forge.Open:
		case w.Base != "" && w.Base != pull.Base:
			return route, refusal("the pull request of %s is for %s; change its base on the forge first, or give another --branch: %s", target, pull.Base, pull.URL)
		default:
			route.Base = pull.Base
		}
	}
	if route.Base == "" {
		route.Base, err = r.baseFor(ctx, w.From, target, heads)
		if err != nil {
			return route, err
		}
	}
	switch {
	case route.Base == "":
		route.NoForge = r.Base.Name + " has no default branch; name one with --base"
	case heads.Branches[route.Base] == "":
		return route, refusal("%s has no branch %s; give another --base", r.Base.Name, route.Base)
	}
	route.Trunks = []string{route.Base, heads.Default}
	if w.Branch != "" && slices.Contains(route.Trunks, w.Branch) {
		return route, refusal("tewake does not push to %s, which pull requests are merged into; give another --branch", w.Branch)
	}
	return route, nil
}

// baseFor returns the remote's branch that a run began on: the one of the same name,
// the one that it tracks, or the only one at its commit. Failing those, it returns the
// default branch. target is the branch that gets the work, and so cannot be its base.
func (r *Remote) baseFor(ctx context.Context, from git.Position, target string, heads git.RemoteHeads) (string, error) {
	tracked, err := r.Repo.Tracked(ctx, from.Branch)
	if err != nil {
		return "", err
	}
	for _, name := range []string{from.Branch, tracked} {
		if name != target && heads.Branches[name] != "" {
			return name, nil
		}
	}
	atCommit := onlyBranchAt(from.Commit, heads)
	if atCommit == "" || atCommit == target || atCommit == heads.Default {
		return heads.Default, nil
	}
	defaultHead, err := r.Head(ctx, r.Base.Name, heads.Default)
	if err != nil || defaultHead == "" {
		return atCommit, err
	}
	// Any branch may have been left at an old commit of the default one, so that tells nothing.
	inDefault, err := r.Repo.IsAncestor(ctx, from.Commit, defaultHead)
	if inDefault {
		return heads.Default, nil
	}
	return atCommit, err
}

// onlyBranchAt returns the branch whose head is commit, or "" unless there is exactly one.
func onlyBranchAt(commit string, heads git.RemoteHeads) string {
	var names []string
	for name, head := range heads.Branches {
		if head == commit {
			names = append(names, name)
		}
	}
	if len(names) != 1 {
		return ""
	}
	return names[0]
}

// FreeBranch returns the first of names that is a branch neither here nor on the remote.
func (r *Remote) FreeBranch(ctx context.Context, names ...string) (string, error) {
	var heads git.RemoteHeads
	taken, err := r.Repo.Branches(ctx, "")
	if err == nil && r.Push.Name != "" {
		heads, err = r.list(ctx, r.Push.Name)
	}
	if err != nil {
		return "", err
	}
	for name := range heads.Branches {
		taken = append(taken, name)
	}
	for _, name := range names {
		if !slices.ContainsFunc(taken, func(other string) bool { return git.Clash(name, other) }) {
			return name, nil
		}
	}
	return "", refusal("%s and the names like it are taken; give a --branch", names[0])
}
