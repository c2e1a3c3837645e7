package land

import (
	"context"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/text"
)

// mergeOnto applies c to the commit onto. A link that would lead out of the tree is left
// out and counts as a conflict, since two changes can make one that neither has alone.
// One that onto has stays, and so does one in the commit of others' that c merges.
func mergeOnto(ctx context.Context, repo *git.Repo, onto string, c Change) (git.Merged, error) {
	merged, err := repo.Merge(ctx, c.Base, onto, c.Commit)
	if err != nil {
		return merged, err
	}
	if changed, err := repo.ChangesLinks(ctx, c.Base, c.Commit); err != nil || !changed {
		return merged, err
	}
	commit, err := repo.Extend(ctx, onto, merged.Tree, c.Message)
	if err != nil {
		return merged, err
	}
	var others []string
	if c.Merges != "" {
		others = append(others, c.Merges)
	}
	commit, links, err := repo.WithoutLinksOut(ctx, onto, commit, others...)
	if err != nil {
		return merged, err
	}
	tree, err := repo.Tree(ctx, commit)
	return git.Merged{Tree: tree, Conflicts: text.Union(merged.Conflicts, links)}, err
}
