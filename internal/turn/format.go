package turn

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/glob"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workspace"
)

// filesPerFormat keeps a formatter's command line within the system's limit.
const filesPerFormat = 500

// format runs the project's formatters on the files that a turn has changed, and
// makes the outcome the turn's commit. What they do to other files is dropped.
// If one fails, the turn's work stays as it was.
func (l *Local) format(ctx context.Context, ws *workspace.Workspace, req Request, res *Result) error {
	if len(req.Format) == 0 || res.Value == nil || res.Commit == req.Commit {
		return nil
	}
	files, err := l.formattable(ctx, req.Commit, res.Commit)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(req.Format, func(f check.Formatter) bool { return len(argumentsOf(f, files)) > 0 }) {
		return nil
	}

	// From a checkout of the turn's commit, a snapshot shows just what the formatters did.
	if err := l.checkout(ctx, ws, res.Commit, req.Preparation); err != nil {
		return err
	}
	failure, err := l.runFormatters(ctx, ws, req, files)
	if err != nil {
		return err
	}
	formatted := res.Commit
	if failure != nil {
		res.Warnings = append(res.Warnings, "the formatter failed, so the change stays as it was written; see "+failure.Log)
		res.Warnings = append(res.Warnings, failure.Denied...)
	} else if formatted, err = l.takeFormatted(ctx, ws, res, files); err != nil {
		return err
	}
	res.Commit = formatted
	return l.checkout(ctx, ws, formatted, req.Preparation)
}

// formattable returns the files that a change adds or edits, less those with
// conflict markers, which a formatter could disguise.
func (l *Local) formattable(ctx context.Context, from, to string) ([]string, error) {
	changes, err := l.Repo.Changes(ctx, from, to)
	if err != nil {
		return nil, err
	}
	files := git.Paths(slices.DeleteFunc(changes, func(c git.Change) bool { return c.Status == git.Deleted }))
	conflicted, err := l.Repo.WithMarkers(ctx, to, files)
	return slices.DeleteFunc(files, func(file string) bool { return slices.Contains(conflicted, file) }), err
}

// argumentsOf returns those of files that f formats, as f takes them.
func argumentsOf(f check.Formatter, files []string) []string {
	var args []string
	for _, file := range files {
		inside := true
		if f.Dir != "" {
			file, inside = strings.CutPrefix(file, path.Clean(f.Dir)+"/")
		}
		if inside && (len(f.Files) == 0 || glob.Match(f.Files, file)) && !glob.Match(f.Except, file) {
			args = append(args, "./"+file)
		}
	}
	return args
}

// runFormatters returns the failure of the first formatter that fails.
func (l *Local) runFormatters(ctx context.Context, ws *workspace.Workspace, req Request, files []string) (*check.Result, error) {
	for _, f := range req.Format {
		spec := check.Spec{Name: "format", Run: f.Run, Dir: f.Dir}
		for args := range slices.Chunk(argumentsOf(f, files), filesPerFormat) {
			result, err := l.shell(ctx, ws, req.Step+".format", spec, req.Preparation.Timeout, args...)
			if err != nil {
				return nil, err
			}
			if result.State == check.Failed {
				return &result, nil
			}
		}
	}
	return nil, nil
}

// takeFormatted returns the turn's commit with the edits that ws has to files. The result is pinned.
func (l *Local) takeFormatted(ctx context.Context, ws *workspace.Workspace, res *Result, files []string) (string, error) {
	commit := res.Commit
	snap, err := ws.Snapshot(ctx, "format")
	if err != nil {
		return "", err
	}
	edits := slices.DeleteFunc(snap.Changes, func(c git.Change) bool { return c.Status != git.Modified || !slices.Contains(files, c.Path) })
	formatted, err := l.Repo.Restore(ctx, commit, snap.Commit, git.Paths(edits))
	if err != nil {
		return "", err
	}
	formatted, links, err := l.Repo.WithoutLinksOut(ctx, commit, formatted)
	if len(links) > 0 {
		res.Warnings = append(res.Warnings, "the formatter made links that lead out of the repository, which were put back: "+text.Some(links))
	}
	if err != nil || formatted == commit {
		return commit, err
	}
	return formatted, l.Repo.Pin(ctx, l.Run, formatted)
}
