package engine

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
	"github.com/tewake/tewake/internal/turn"
)

// Differences returns a sentence or two for each way in which a workspace differs
// from the user's checkout, and that may explain why checks fail on the run's base.
// Each names its remedy. It runs no check, and never shows what a file holds.
func (s *Scope) Differences(failures check.Report) []string {
	// With other settings the checks run again, and may fail for other reasons.
	id := journal.Step{Key: s.stepKey("differences"), Input: s.SuiteDigest(), Kind: journal.GitStep}
	return step(s, id, func(*pending) []string {
		c := comparison{s: s, root: s.x.Repo.Root, output: outputOf(failures)}
		c.missed = strings.Join(notFound.FindAllString(c.output, -1), "\n")
		differences := slices.Concat(denials(failures), c.missingPrograms(), c.uncommitted(), c.ignored(), c.outside(), c.hiddenFolder(), c.gitState())
		for i, sentence := range differences {
			differences[i] = text.Line(sentence, 0)
		}
		return differences
	})
}

// comparison holds the user's checkout against a workspace at the run's base.
type comparison struct {
	s      *Scope
	root   string
	output string // the commands that failed, and what they printed
	missed string // the lines of output that tell of something missing
}

func outputOf(failures check.Report) string {
	const mostBytes = 256 << 10
	var output strings.Builder
	for _, failure := range failures {
		output.WriteString(failure.Command + "\n" + failure.Excerpt + "\n")
		if log, err := os.Open(failure.Log); err == nil { // the excerpt must do without it
			_, _ = io.CopyN(&output, log, mostBytes)
			_ = log.Close()
			output.WriteString("\n")
		}
	}
	return output.String()
}

// denials tells of the paths that the sandbox has refused.
func denials(failures check.Report) []string {
	var sentences []string
	for _, failure := range failures {
		for _, denial := range failure.Denied {
			sentences = append(sentences, "In "+failure.Name+", "+denial+". Then resume the run.")
		}
	}
	return sentences
}

// commandNotFound matches what a shell or Make says of a program that is not on PATH.
var commandNotFound = regexp.MustCompile(`(?m)^(?:` + shellPrefix + `|` + makePrefix + `)([\w.+-]+): (?:` + notFoundWords + `)$`)

const (
	shellPrefix   = `\S*sh: (?:line )?(?:\d+: )?`
	makePrefix    = `make(?:\[\d+\])?: `
	notFoundWords = `(?:[Cc]ommand )?not found|No such file or directory`
)

// missingPrograms tells of the programs that a check's own scripts could not start.
func (c comparison) missingPrograms() []string {
	var programs []string
	for _, match := range commandNotFound.FindAllStringSubmatch(c.output, -1) {
		if !c.s.x.Installed(match[1]) {
			programs = text.Union(programs, match[1:])
		}
	}
	if len(programs) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The checks call %s, which is not on PATH. Install it, or put the command that does under `setup` in %s. "+
		"Then start the run anew.", text.Some(programs), config.FileName)}
}

// uncommitted tells of the user's own changes, unless the run started from them.
func (c comparison) uncommitted() []string {
	x := c.s.x
	head, err := x.Repo.Head(x.ctx)
	c.s.must(err)
	if head != c.s.Base() {
		return nil
	}
	paths, err := x.Repo.Uncommitted(x.ctx)
	c.s.must(err)
	paths = slices.DeleteFunc(paths, func(name string) bool { return name == config.FileName || path.Ext(name) == ".md" })
	untracked, err := x.Repo.Untracked(x.ctx, paths)
	c.s.must(err)
	edited := slices.DeleteFunc(paths, func(name string) bool {
		_, err := fs.Stat(c.s.Files(head), name)
		return err != nil && slices.Contains(untracked, name)
	})
	suspects := text.Union(edited, c.needed(untracked))
	if len(suspects) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Your checkout has uncommitted changes, which the run lacks: %s. "+
		"Commit them and start a new run, or start one with --dirty.", text.Some(suspects))}
}

// notFound matches a line in which a program misses a file.
var notFound = regexp.MustCompile(`(?im)^.*(no such file|not found|(cannot|can't|could not) (find|open)|does not exist|ENOENT).*$`)

// ignored tells of the files that git ignores in the user's checkout.
func (c comparison) ignored() []string {
	x := c.s.x
	tops, err := x.Repo.IgnoredInCheckout(x.ctx)
	c.s.must(err)
	files, made := c.sortIgnored(tops)

	var sentences []string
	if needed := c.needed(files); len(needed) > 0 {
		sentences = append(sentences, fmt.Sprintf("Git ignores %s, so workspaces lack what your checkout has there. "+
			"Put `copy: %s` in %s; agents can then read it too.", text.Some(needed), yamlList(text.Union(x.Config.Copy, needed)), config.FileName))
	}
	suite, err := x.suite(x.ctx, "", c.s.Base())
	c.s.must(err)
	made = slices.DeleteFunc(made, func(folder string) bool {
		if toolchain.OriginOf(os.DirFS(c.root), folder) == toolchain.Installed {
			// A missing dependency is named without its folder, and a set-up would have installed it.
			return len(suite.Setup) > 0 || c.missed == "" || !toolchain.HoldsDependencies(folder)
		}
		return !text.Mentions(c.missed, path.Base(folder))
	})
	if len(made) > 0 {
		sentences = append(sentences, fmt.Sprintf("Your checkout has %s, which git ignores and workspaces start without. "+
			"Put the command that makes it under `setup` in %s.", text.Some(made), config.FileName))
	}
	return sentences
}

// sortIgnored returns the folders among tops that tools have made, and the other files.
func (c comparison) sortIgnored(tops []string) (files, made []string) {
	const mostFiles = 2000
	checkout := os.DirFS(c.root)
	for _, top := range tops {
		_ = fs.WalkDir(checkout, top, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil: // what cannot be read explains nothing
			case len(files) >= mostFiles && name != top:
				return fs.SkipAll
			case !entry.IsDir():
				files = append(files, name)
			case name == ".orchestrator":
				return fs.SkipDir
			case toolchain.OriginOf(checkout, name) != toolchain.UnknownOrigin:
				made = append(made, name)
				return fs.SkipDir
			}
			return nil
		})
	}
	return text.Union(files), text.Union(made)
}

// variableName matches the start of a line of an environment file.
var variableName = regexp.MustCompile(`(?m)^\s*(?:export\s+)?([A-Za-z_]\w*)\s*=`)

// needed returns those of the user's untracked files that workspaces lack, and
// that the failures or the project's own files refer to. An environment file is
// also referred to by the name of one of its variables.
func (c comparison) needed(files []string) []string {
	x := c.s.x
	files = slices.DeleteFunc(slices.Clone(files), func(name string) bool {
		_, err := fs.Stat(c.s.Files(c.s.Base()), name)
		return err == nil || turn.IsCopied(x.Config.Copy, name) || toolchain.IsByProduct(name) || strings.Contains(name, "\n")
	})
	signs := map[string][]string{}
	var words []string
	for _, name := range files {
		signs[name] = []string{name}
		if toolchain.MayBeEnvFile(name) {
			content, _ := os.ReadFile(filepath.Join(c.root, name)) // its name is a sign in any case
			signs[name] = append(signs[name], path.Base(name))
			for _, match := range variableName.FindAllStringSubmatch(string(content), -1) {
				signs[name] = append(signs[name], match[1])
			}
		}
		// A bare name, such as that of a program that was built, may be any word.
		if path.Ext(name) != "" {
			words = append(words, signs[name]...)
		}
	}
	inProject, err := x.Repo.WordsIn(x.ctx, c.s.Base(), words, []string{"*ignore", "*.md", config.FileName})
	c.s.must(err)
	return slices.DeleteFunc(files, func(name string) bool {
		// Go reads this one unasked.
		if path.Base(name) == "go.work" || text.Mentions(c.missed, path.Base(name)) {
			return false
		}
		return !slices.ContainsFunc(signs[name], func(sign string) bool {
			return slices.Contains(inProject, sign) || path.Ext(name) != "" && text.Mentions(c.output, sign)
		})
	})
}

var plainYAML = regexp.MustCompile(`^[\w.][\w./-]*$`)

func yamlList(items []string) string {
	quoted := slices.Clone(items)
	for i, item := range items {
		if !plainYAML.MatchString(item) {
			quoted[i] = strconv.Quote(item)
		}
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// outside tells of what lies around the user's checkout, and not around a workspace.
func (c comparison) outside() []string {
	x := c.s.x
	siblings, err := turn.Siblings(x.ctx, x.Repo, c.s.Base())
	c.s.must(err)
	var sentences []string
	for _, sibling := range siblings {
		if x.Config.Fleet != (config.Fleet{}) {
			sentences = append(sentences, fmt.Sprintf("%s names %s, which workers do not have. Run with --local.", sibling.Manifest, sibling.Path))
		} else if sibling.Obstacle != "" {
			sentences = append(sentences, fmt.Sprintf("%s names %s, and workspaces have no copy of it because %s. "+
				"Move it beside the repository or into it, or depend on a released version.", sibling.Manifest, sibling.Path, sibling.Obstacle))
		}
	}

	// Scripts reach out of the repository too. Their paths are read as from its top folder.
	others := slices.DeleteFunc(text.Union(toolchain.OutsidePaths("output", []byte(c.output))), func(name string) bool {
		_, err := os.Stat(filepath.Join(c.root, name))
		known := func(sibling turn.Sibling) bool { return strings.HasPrefix(name+"/", sibling.Path+"/") }
		return err != nil || path.Base(name) == ".." || slices.ContainsFunc(siblings, known)
	})
	if len(others) > 0 {
		sentences = append(sentences, fmt.Sprintf("The checks use %s, which is beside your checkout and not beside a workspace. "+
			"Move it into the repository, or name it by its absolute path.", text.Some(others)))
	}
	if work := c.goWorkAbove(); work != "" {
		sentences = append(sentences, fmt.Sprintf("In your checkout Go uses %s, which workspaces lack. "+
			"Make a go.work in the repository that names the same modules, and commit it or put `copy: %s` in %s.",
			work, yamlList(text.Union(x.Config.Copy, []string{"go.work"})), config.FileName))
	}
	return sentences
}

// goWorkAbove returns the go.work outside the repository that holds for it, or "".
func (c comparison) goWorkAbove() string {
	exists := func(name string) bool {
		_, err := os.Stat(name)
		return err == nil
	}
	if !exists(filepath.Join(c.root, "go.mod")) || exists(filepath.Join(c.root, "go.work")) {
		return ""
	}
	for folder := c.root; folder != filepath.Dir(folder); {
		folder = filepath.Dir(folder)
		if work := filepath.Join(folder, "go.work"); exists(work) {
			return work
		}
	}
	return ""
}

// hiddenFolder tells of workspaces under a folder such as ~/.cache, if the project
// serves files as Express does, which refuses any path through a hidden folder.
func (c comparison) hiddenFolder() []string {
	x := c.s.x
	folder, err := turn.WorkspacesFolder()
	if err != nil || !strings.Contains(folder, "/.") || strings.Contains(c.root, "/.") {
		return nil
	}
	calls, err := x.Repo.WordsIn(x.ctx, c.s.Base(), []string{"res.sendFile", "res.download"}, []string{"*.md"})
	c.s.must(err)
	if len(calls) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Workspaces lie under %s, and %s refuses a path through a folder whose name begins with a dot. "+
		"Set XDG_CACHE_HOME to a folder with no such name in its path. Then start the run anew.", folder, calls[0])}
}

// gitComplaint matches what git says where there is no current branch, no remote, or no such ref.
var gitComplaint = regexp.MustCompile(`(?i)not a symbolic ref|does not point to a branch|no such remote|` +
	`does not appear to be a git repository|unknown revision|bad revision|--show-current|remote\.origin\.url`)

func (c comparison) gitState() []string {
	if !gitComplaint.MatchString(c.output) {
		return nil
	}
	return []string{fmt.Sprintf("In a workspace, HEAD is detached, here at %s. Git has your tags, remote-tracking branches, current branch "+
		"and main or master, but no other branch and no remote. Make the check do without those, as it must in most CI jobs.", git.Short(c.s.Base()))}
}
