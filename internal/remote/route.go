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
	// LastBase is that of the run's pull request, and Likely the branch that the work
	// goes to unless it is a trunk.
	LastBase, Likely string
}

// Route finds where work goes. A branch that has an open pull request keeps its
// base: merging another in could not be undone.
func (r *Remote) Route(ctx context.Context, w Wish) (Route, error) {
	base, branch := cmp.Or(w.Base, w.LastBase), w.Branch
	route := Route{Remote: r.Push.Name, BaseRemote: r.Base.Name, Base: base, NoForge: r.NoForge}
	if route.Remote == "" {
		return Route{NoForge: "the repository has no remote"}, nil
	}
	heads, err := r.list(ctx, r.Base.Name)
	if err != nil {
		return route, err
	}
	if likely := cmp.Or(branch, w.Likely); r.Forge != nil && likely != "" && likely != heads.Default && likely != w.Base {
		pull, err := r.Forge.FindPull(ctx, likely)
		switch {
		case err != nil:
			return route, err
		case pull.State != forge.Open:
		case w.Base != "" && w.Base != pull.Base:
			return route, refusal("the pull request of %s is for %s; change its base on the forge first, or give another --branch: %s", likely, pull.Base, pull.URL)
		default:
			base, route.Base = pull.Base, pull.Base
		}
	}
	switch {
	case base == "" && heads.Default == "":
		route.NoForge = r.Base.Name + " has no default branch; name one with --base"
	case base == "":
		route.Base = heads.Default
	case heads.Branches[base] == "":
		return route, refusal("%s has no branch %s; give another --base", r.Base.Name, base)
	}
	route.Trunks = []string{route.Base, heads.Default}
	if branch != "" && slices.Contains(route.Trunks, branch) {
		return route, refusal("tewake does not push to %s, which pull requests are merged into; give another --branch", branch)
	}
	return route, nil
}

// FreeBranch returns the first of names that is a branch neither here nor on the
// remote, or else the last.
func (r *Remote) FreeBranch(ctx context.Context, names ...string) (string, error) {
	var heads git.RemoteHeads
	taken, err := r.Repo.Branches(ctx, "")
	if err == nil && r.Push.Name != "" {
		heads, err = r.list(ctx, r.Push.Name)
	}
	for name := range heads.Branches {
		taken = append(taken, name)
	}
	for _, name := range names {
		if !slices.ContainsFunc(taken, func(other string) bool { return git.Clash(name, other) }) {
			return name, err
		}
	}
	return names[len(names)-1], err
}
