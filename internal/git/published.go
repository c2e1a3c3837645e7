package git

import (
	"context"
	"strings"
)

// LastPublished returns the newest commit in the history of commit that a remote is
// known to have, or "" if there is none. Where there is no remote, nothing can be
// published, and it returns commit.
func (r *Repo) LastPublished(ctx context.Context, commit string) (string, error) {
	if err := requireIDs(commit); err != nil {
		return "", err
	}
	remotes, err := r.git(ctx, "remote")
	if err != nil || remotes == "" {
		return commit, err
	}
	unpublished, err := r.git(ctx, "rev-list", "--boundary", commit, "--not", "--remotes", "--")
	if err != nil || unpublished == "" {
		return commit, err
	}
	for _, line := range lines(unpublished) {
		if boundary, ok := strings.CutPrefix(line, "-"); ok {
			return boundary, nil
		}
	}
	return "", nil
}
