package release

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/glob"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// Draft is the request for the words of commits.
type Draft struct {
	Prompt string
	Files  []engine.File
}

func (r *Release) draft(s *engine.Scope, from, head string, paths []string) Draft {
	log := engine.Git(s, "log", r.Commit, func(ctx context.Context, repo *git.Repo) ([]git.Entry, error) {
		return s.MaskSubjects(repo.Log(ctx, git.Span{Tip: r.Commit}, 15))
	})
	return Draft{
		Prompt: prompts.Render("commit", struct {
			Log     []git.Entry
			Refusal []steps.Evidence
		}{log, r.last.refusal}),
		Files: append([]engine.File{
			steps.ChangeDiff(from, head), {Name: "files.txt", Text: strings.Join(paths, "\n") + "\n"},
		}, steps.FilesOf(r.last.refusal)...),
	}
}

// Commits is the part of a result that words commits.
type Commits struct {
	Commits []Commit `json:"commits,omitempty" jsonschema:"The commits to make, in order."`
	Type    string   `json:"type,omitempty" jsonschema:"What the change is as a whole, for its branch's name: feat, fix, docs, refactor, perf, test, build, ci or chore."`
}

// Commit is the words and the files of one commit.
type Commit struct {
	Subject string   `json:"subject" jsonschema:"One line, in the style of the repository's log."`
	Body    string   `json:"body,omitempty" jsonschema:"Why the change was made, where the subject does not say it."`
	Files   []string `json:"files,omitempty" jsonschema:"Its files or folders, from files.txt. A file that no commit names goes into the last."`
}

// Check finds what is wrong with the words.
func (c Commits) Check() error {
	if slices.ContainsFunc(c.Commits, func(c Commit) bool { return text.Line(c.Subject, 0) == "" }) {
		return errors.New("a commit has no subject")
	}
	return nil
}

// Or returns c, or one commit named after title if c words none.
func (c Commits) Or(title string) Commits {
	if len(c.Commits) == 0 {
		c.Commits = []Commit{{Subject: c.kind() + ": " + text.Line(title, 64)}}
	}
	return c
}

// parts gives each changed path to exactly one commit, whatever the words say,
// so that together they lead to the files of head.
func (c Commits) parts(head string, paths []string) []engine.Part {
	parts := make([]engine.Part, len(c.Commits))
	for i, commit := range c.Commits {
		message := text.Line(commit.Subject, 0) + "\n\n" + strings.TrimSpace(text.Printable(commit.Body))
		parts[i] = engine.Part{From: head, Message: toolchain.WithoutSecrets(strings.TrimSpace(message)) + "\n"}
	}
	for _, path := range paths {
		i := slices.IndexFunc(c.Commits, func(c Commit) bool { return glob.Lists(c.Files, path) })
		if i < 0 {
			i = slices.IndexFunc(c.Commits, func(c Commit) bool { return glob.Match(c.Files, path) })
		}
		if i < 0 {
			i = len(parts) - 1
		}
		parts[i].Paths = append(parts[i].Paths, path)
	}
	return slices.DeleteFunc(parts, func(p engine.Part) bool { return len(p.Paths) == 0 })
}

var kinds = []string{"feat", "fix", "perf", "refactor", "docs", "test", "build", "ci", "chore"}

var conventional = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([a-z]+)(\(.*\))?!?:`) })

// kind returns the type that was given, or else the weightiest among the subjects.
func (c Commits) kind() string {
	if slices.Contains(kinds, c.Type) {
		return c.Type
	}
	found := map[string]string{}
	for _, commit := range c.Commits {
		if m := conventional().FindStringSubmatch(commit.Subject); m != nil {
			found[m[1]] = m[1]
		}
	}
	kind := ""
	for _, k := range kinds {
		kind = cmp.Or(kind, found[k])
	}
	return cmp.Or(kind, kinds[0])
}
