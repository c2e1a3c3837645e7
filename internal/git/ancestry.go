package git

import (
	"context"
	"slices"
)

// IsAncestor reports whether a is b or is reachable from it.
func (r *Repo) IsAncestor(ctx context.Context, a, b string) (bool, error) {
	if err := requireIDs(a, b); err != nil {
		return false, err
	}
	if a == b {
		return true, nil
	}
	_, err := r.git(ctx, "merge-base", "--is-ancestor", a, b)
	if saidNo(err) {
		return false, nil
	}
	return err == nil, err
}

// Reachable returns the set of those commits that head reaches. Commits that
// the repository no longer has are not among them.
func (r *Repo) Reachable(ctx context.Context, head string, commits []string) (map[string]bool, error) {
	if err := requireIDs(slices.Concat(commits, []string{head})...); err != nil || len(commits) == 0 {
		return nil, err
	}
	out, err := r.run(ctx, call{args: []string{"rev-list", "--no-walk", "--ignore-missing", "--stdin"}, stdin: join(commits, "\n")})
	if err != nil {
		return nil, err
	}
	reached := map[string]bool{}
	for _, commit := range lines(out) {
		reached[commit] = true
	}
	out, err = r.run(ctx, call{args: []string{"rev-list", "--stdin"}, stdin: out + "^" + head + "\n"})
	if err != nil {
		return nil, err
	}
	// Commit dates that run backwards make rev-list name too many, never too few.
	for _, commit := range lines(out) {
		if !reached[commit] {
			continue
		}
		if ok, err := r.IsAncestor(ctx, commit, head); err != nil {
			return nil, err
		} else if !ok {
			delete(reached, commit)
		}
	}
	return reached, nil
}
