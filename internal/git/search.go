package git

import (
	"context"
	"slices"
)

// WordsIn returns those of words that stand in a text file of commit, outside
// longer words. It passes over the files that match one of the patterns in except.
func (r *Repo) WordsIn(ctx context.Context, commit string, words, except []string) ([]string, error) {
	if err := requireIDs(commit); err != nil || len(words) == 0 {
		return nil, err
	}
	args := []string{"grep", "-I", "-h", "-o", "-w", "-F", "--no-color", "--no-line-number", "--no-column", "-f", "-", commit, "--", "."}
	for _, pattern := range except {
		args = append(args, ":(exclude)"+pattern)
	}
	out, err := r.run(ctx, call{args: args, stdin: join(words, "\n"), env: []string{"GIT_LITERAL_PATHSPECS=0"}})
	if err != nil && !saidNo(err) {
		return nil, err
	}
	found := lines(out)
	slices.Sort(found)
	return slices.Compact(found), nil
}

// IgnoredInCheckout returns the untracked paths of the user's checkout that git
// ignores. A folder of nothing else is one path.
func (r *Repo) IgnoredInCheckout(ctx context.Context) ([]string, error) {
	x, remove, err := r.copyOfUserIndex()
	if err != nil {
		return nil, err
	}
	defer remove()
	return x.Ignored(ctx)
}
