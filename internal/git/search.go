package git

import (
	"context"
	"slices"
	"strings"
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

// StringsIn returns those of wanted that stand anywhere in one line of a text file of
// commit. They are not put on git's command line.
func (r *Repo) StringsIn(ctx context.Context, commit string, wanted []string) ([]string, error) {
	wanted = slices.DeleteFunc(slices.Clone(wanted), func(s string) bool { return s == "" || strings.ContainsAny(s, "\n\x00") })
	if err := requireIDs(commit); err != nil || len(wanted) == 0 {
		return nil, err
	}
	args := []string{"grep", "-I", "-h", "-o", "-F", "--no-color", "--no-line-number", "--no-column", "-f", "-", commit}
	// In this locale, bytes that are not UTF-8 are no error.
	out, err := r.run(ctx, call{args: args, stdin: join(wanted, "\n"), env: []string{"LC_ALL=C"}})
	if err != nil && !saidNo(err) {
		return nil, err
	}
	return slices.DeleteFunc(wanted, func(s string) bool { return !strings.Contains(out, s) }), nil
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
