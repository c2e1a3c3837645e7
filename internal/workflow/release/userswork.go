package release

import (
	"context"
	"slices"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/text"
)

// UsersWork is what a push would publish besides the run's own work.
type UsersWork struct {
	Commits []git.Entry `json:"commits,omitempty"` // that no remote has
	// Edited and Untracked hold the files that the run took in uncommitted.
	Edited    []string `json:"edited,omitempty"`
	Untracked []string `json:"untracked,omitempty"`
	// Range names the two commits between which those files differ.
	Range string `json:"range,omitempty"`
}

// Uncommitted returns the files that a run's base has beyond start, the user's commit,
// except for those that skip reports.
func Uncommitted(ctx context.Context, repo *git.Repo, start, base string, skip func(path string) bool) (UsersWork, error) {
	w := UsersWork{Range: git.Short(start) + " " + git.Short(base)}
	changes, err := repo.Changes(ctx, start, base)
	for _, change := range changes {
		switch {
		case skip(change.Path):
		case change.Status == git.Added:
			w.Untracked = append(w.Untracked, change.Path)
		default:
			w.Edited = append(w.Edited, change.Path)
		}
	}
	return w, err
}

// Empty reports whether there is nothing to ask about.
func (w UsersWork) Empty() bool { return len(w.Commits)+len(w.Edited)+len(w.Untracked) == 0 }

// List returns the work as a question shows it.
func (w UsersWork) List() string {
	type section struct {
		Heading string
		Items   []string
	}
	var sections []section
	for _, s := range []section{
		{"Untracked files that --dirty took in", w.Untracked},
		{"Uncommitted edits that --dirty took in", w.Edited},
		{"Commits of yours that are not pushed", namesOf(w.Commits)},
	} {
		if len(s.Items) > 0 {
			sections = append(sections, section{s.Heading, printable(s.Items)})
		}
	}
	view := struct {
		Sections []section
		Range    string
	}{Sections: sections}
	if len(w.Edited)+len(w.Untracked) > 0 {
		view.Range = w.Range
	}
	return prompts.Render("users-work", view)
}

func namesOf(commits []git.Entry) (names []string) {
	for _, c := range commits {
		names = append(names, c.String())
	}
	return names
}

// printable keeps each item to one line, so that no name can pose as part of a question.
func printable(items []string) (lines []string) {
	for _, item := range items {
		lines = append(lines, text.Line(item, 0))
	}
	return lines
}

// among returns those of items that are in others, and without returns the rest.
func among(items, others []string) []string { return without(items, without(items, others)) }

func without(items, others []string) []string {
	excluded := map[string]bool{}
	for _, item := range others {
		excluded[item] = true
	}
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return excluded[item] })
}
