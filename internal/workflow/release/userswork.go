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
	// Edited, Staged and Untracked hold the files that the run took in uncommitted.
	Edited []string `json:"edited,omitempty"`
	// Staged holds the new files that the user has added to git, or moved a tracked file to.
	// Their other edits may depend on those, so only the untracked ones can be left out.
	Staged    []string `json:"staged,omitempty"`
	Untracked []string `json:"untracked,omitempty"`
	// Range names the two commits between which those files differ.
	Range string `json:"range,omitempty"`
}

// Uncommitted returns the files that a run's base has beyond start, the user's commit,
// except for those that skip reports. staged holds the new ones that were in their index.
func Uncommitted(ctx context.Context, repo *git.Repo, start, base string, staged []string, skip func(path string) bool) (UsersWork, error) {
	w := UsersWork{Range: git.Short(start) + " " + git.Short(base)}
	changes, err := repo.Changes(ctx, start, base)
	if err != nil {
		return w, err
	}
	deleted := slices.DeleteFunc(slices.Clone(changes), func(c git.Change) bool { return c.Status != git.Deleted })
	moved, err := repo.Copies(ctx, start, base, start, git.Paths(deleted))
	for _, change := range changes {
		switch {
		case skip(change.Path):
		case change.Status != git.Added:
			w.Edited = append(w.Edited, change.Path)
		case slices.Contains(staged, change.Path), slices.Contains(moved, change.Path):
			w.Staged = append(w.Staged, change.Path)
		default:
			w.Untracked = append(w.Untracked, change.Path)
		}
	}
	return w, err
}

// Empty reports whether there is nothing to ask about.
func (w UsersWork) Empty() bool { return len(w.Commits) == 0 && !w.hasFiles() }

func (w UsersWork) hasFiles() bool { return len(w.Edited)+len(w.Staged)+len(w.Untracked) > 0 }

// List returns the work as a question shows it.
func (w UsersWork) List() string {
	type section struct {
		Heading string
		Items   []string
	}
	var sections []section
	for _, s := range []section{
		{"Untracked files that --dirty took in", w.Untracked},
		{"Staged or moved files that --dirty took in", w.Staged},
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
	if w.hasFiles() {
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
