package release

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// How a design's requirements are traced to the commits that are shipped.

// withTrailers gives each part the requirements of the tasks that changed its files.
func (r *Release) withTrailers(s *engine.Scope, head string, parts []engine.Part) []engine.Part {
	if len(r.Request.Implements) == 0 {
		return parts
	}
	byPath := engine.Git(s, "implemented", head, func(ctx context.Context, repo *git.Repo) (map[string][]string, error) {
		byPath := map[string][]string{}
		commits, err := repo.Trailers(ctx, git.Span{Tip: head, Not: []string{s.Base(), r.Source, r.BaseHead, r.BranchHead}}, steps.ImplementsKey)
		for _, c := range commits {
			parent, err := repo.Resolve(ctx, c.Commit+"^")
			if err != nil {
				return nil, err
			}
			for _, path := range s.Changed(parent, c.Commit) {
				byPath[path] = text.Union(byPath[path], designdoc.IDs(c.Values))
			}
		}
		return byPath, err
	})
	claimed := regexp.MustCompile(`(?im)^` + steps.ImplementsKey + `:.*\n`) // by a model
	for i, part := range parts {
		ids := slices.DeleteFunc(slices.Clone(r.Request.Implements), func(id string) bool {
			return !slices.ContainsFunc(part.Paths, func(path string) bool { return slices.Contains(byPath[path], id) })
		})
		subject, body, _ := strings.Cut(part.Message, "\n")
		message := strings.TrimSpace(subject + "\n" + claimed.ReplaceAllString(body, ""))
		parts[i].Message = strings.TrimSpace(message+"\n\n"+steps.ImplementsTrailer(ids)) + "\n"
	}
	return parts
}

// traced is a row of the pull request's table.
type traced struct {
	Requirement    string
	Tasks, Commits []string
}

// trace reads the commits back from what was pushed.
func (r *Release) trace(s *engine.Scope) (rows []traced) {
	if len(r.Request.Implements) == 0 {
		return nil
	}
	commits := engine.Git(s, "trace", r.Pushed, func(ctx context.Context, repo *git.Repo) ([]git.Trailed, error) {
		return repo.Trailers(ctx, git.Span{Tip: r.Pushed, Not: []string{r.BaseHead}}, steps.ImplementsKey)
	})
	for _, id := range r.Request.Implements {
		row := traced{Requirement: id}
		for _, t := range r.Request.Tasks {
			if len(steps.Implemented(t, []string{id})) > 0 {
				row.Tasks = append(row.Tasks, t.ID+" "+text.Line(t.Title, 80))
			}
		}
		for _, c := range commits {
			if slices.Contains(designdoc.IDs(c.Values), id) {
				row.Commits = append(row.Commits, git.Short(c.Commit))
			}
		}
		rows = append(rows, row)
	}
	return rows
}
