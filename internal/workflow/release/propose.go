package release

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/remote"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// Description is the part of a result that words a pull request.
type Description struct {
	Title string `json:"title,omitempty" jsonschema:"The pull request's title: one line about the whole change."`
	Body  string `json:"body,omitempty" jsonschema:"The pull request's text, in Markdown."`
}

// Filled returns d with what it leaves out taken from the rest of its result, and from title.
func (d Description) Filled(result role.Account, title string) Description {
	return Description{cmp.Or(text.Line(d.Title, 200), title), cmp.Or(strings.TrimSpace(d.Body), result.Report, result.Summary, title)}
}

// Describe returns the request for the words of the pull request, at head.
func (r *Release) Describe(s *engine.Scope, head string) Draft {
	files := []engine.File{steps.RunDiff(s, head)}
	template := pullTemplate(s.Files(head))
	if template != "" {
		files = append(files, engine.File{Name: "template.md", Text: template})
	}
	if r.Pull.Body != "" {
		files = append(files, engine.File{Name: "pull-request.md", Text: "# " + r.Pull.Title + "\n\n" + withoutChecks(r.Pull.Body)})
	}
	return Draft{prompts.Render("describe", struct {
		Template, Revising bool
		Unbuilt            []string
	}{template != "", r.Pull.Body != "", r.Request.Unbuilt}), files}
}

// pullTemplate returns the text of the project's template for pull requests, or "".
func pullTemplate(project fs.FS) string {
	for _, folder := range []string{".github", ".gitea", ".", "docs"} {
		entries, _ := fs.ReadDir(project, folder) // most projects lack some
		for _, e := range entries {
			if strings.EqualFold(e.Name(), "pull_request_template.md") {
				content, _ := fs.ReadFile(project, path.Join(folder, e.Name())) // a link reads as no template
				return string(content)
			}
		}
	}
	return ""
}

// checksMark begins the part of a pull request's text that code writes.
const checksMark = "<!-- tewake: checks -->"

func withoutChecks(body string) string {
	words, _, _ := strings.Cut(body, checksMark)
	return strings.TrimSpace(words)
}

// maxBody keeps a pull request's text well within what forges take.
const maxBody = 30_000

// Propose opens the pull request or brings it up to date, with the checks that
// ran on what was pushed. What d leaves out stays as it is.
func (r *Release) Propose(s *engine.Scope, d Description, checks check.Report, draft bool) {
	words := []rune(withoutChecks(text.Printable(cmp.Or(d.Body, r.Pull.Body))))
	section := prompts.Render("checks-"+text.Language(r.Request.Text+r.Request.Title, r.Request.Language), struct {
		Commit string
		Checks check.Report
		Trace  []traced
	}{git.Short(r.Pushed), checks, r.trace(s)})
	if n := r.Request.Closes; n != 0 {
		section = fmt.Sprintf("Closes #%d\n\n%s", n, section)
	}
	want := forge.NewPull{
		Branch: r.Branch, Base: r.Route.Base, Draft: draft, Title: cmp.Or(d.Title, r.Pull.Title, r.Request.Title),
		Body: strings.TrimSpace(string(words[:min(len(words), maxBody)]) + "\n\n" + checksMark + "\n" + section),
	}
	want.Title, want.Body = toolchain.WithoutSecrets(want.Title), toolchain.WithoutSecrets(want.Body)
	known := r.Pull.Number != 0
	r.Pull = engine.Reach(s, "propose", r.Pushed, func(ctx context.Context, far *remote.Remote) (forge.Pull, error) {
		return far.Propose(ctx, want, r.Pushed, r.Pull)
	})
	if r.Record(s); !known && draft {
		s.Say(journal.Good, "pull request: %s", r.Pull.URL)
	}
}

// Ready ends the pull request's time as a draft.
func (r *Release) Ready(s *engine.Scope) {
	r.Pull.Draft = engine.Reach(s, "ready", "", func(ctx context.Context, far *remote.Remote) (bool, error) { return far.MarkReady(ctx, r.Pull.Number) })
	r.Record(s)
}
