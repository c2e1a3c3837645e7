package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// inherited are the repository's settings that decide whether a file counts as
// changed. With those of its filters, they are all that a borrowing repository gets.
var inherited = []string{
	"core.attributesfile", "core.autocrlf", "core.eol", "core.excludesfile", "core.filemode",
	"core.ignorecase", "core.precomposeunicode", "core.symlinks",
}

// BorrowedFile is a file in the git directory of a borrowing repository.
type BorrowedFile struct {
	Content string
	Mode    fs.FileMode
}

// PlainFile returns a BorrowedFile that is neither a secret nor a program.
func PlainFile(content string) BorrowedFile { return BorrowedFile{Content: content, Mode: 0o644} }

// BorrowerFiles returns, by path, the files of a git directory whose HEAD is
// detached at commit. It reads r's objects but can remove none, and has its own
// copy of the refs that a clone would have, and of what filters need. It has no
// stash, remote or hook of r's. It still needs a refs folder and an index.
func (r *Repo) BorrowerFiles(ctx context.Context, commit string) (map[string]BorrowedFile, error) {
	config, err := r.settings(ctx)
	if err := errors.Join(err, requireIDs(commit)); err != nil {
		return nil, err
	}
	files, err := r.filterFiles(config)
	if err != nil {
		return nil, err
	}
	files["HEAD"] = PlainFile(commit + "\n")
	files["config"] = r.borrowedConfig(config.forAgents())
	files["objects/info/alternates"] = PlainFile(filepath.Join(r.CommonDir, "objects") + "\n")
	refs, err := r.sharedRefs(ctx)
	if err != nil {
		return nil, err
	}
	for name, content := range refs {
		files[name] = PlainFile(content)
	}
	for _, name := range []string{"shallow", "info/exclude", "info/attributes"} {
		if content, err := os.ReadFile(filepath.Join(r.CommonDir, name)); err == nil {
			files[name] = PlainFile(string(content))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("read the repository's settings: %w", err)
		}
	}
	return files, nil
}

// CommitterFiles is BorrowerFiles for a repository in which hooks run. It has the user's
// whole configuration as it holds in their checkout, conditional includes and all, but
// signs nothing. hooksPath, unless it is empty, takes the place of their core.hooksPath.
func (r *Repo) CommitterFiles(ctx context.Context, commit, hooksPath string) (map[string]BorrowedFile, error) {
	files, err := r.BorrowerFiles(ctx, commit)
	if err != nil {
		return nil, err
	}
	config, err := r.settings(ctx)
	if err != nil {
		return nil, err
	}
	config = config.forHooks()
	if hooksPath != "" {
		config = append(config, setting{key: "core.hookspath", value: hooksPath})
	}
	files["config"] = r.borrowedConfig(config)
	return files, nil
}

func (s settings) forAgents() settings {
	name, email := s.identity("author")
	chosen := settings{{key: "user.name", value: name}, {key: "user.email", value: email}}
	filterNames := s.filterNames()
	for _, candidate := range s {
		section := candidate.section()
		isDriver := section == "filter" || section == "diff" && candidate.subsection() != ""
		if slices.Contains(inherited, candidate.key) || candidate.isLocal() && (isDriver || slices.Contains(filterNames, section)) {
			chosen = append(chosen, candidate)
		}
	}
	return chosen
}

// forHooks leaves out what describes the user's own git directory, and the includes,
// whose settings are among s already.
func (s settings) forHooks() settings {
	return slices.DeleteFunc(slices.Clone(s), func(candidate setting) bool {
		return candidate.scope == "command" ||
			slices.Contains([]string{"extensions", "include", "includeif"}, candidate.section()) ||
			slices.Contains([]string{"core.repositoryformatversion", "core.worktree", "lfs.storage"}, candidate.key)
	})
}

var configQuoting = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// borrowedConfig returns a configuration file with the chosen settings.
func (r *Repo) borrowedConfig(chosen settings) BorrowedFile {
	var text []byte
	set := func(key, value string) {
		dot := strings.LastIndex(key, ".")
		section, sub, nested := strings.Cut(key[:dot], ".")
		if nested {
			section += ` "` + configQuoting.Replace(sub) + `"`
		}
		text = fmt.Appendf(text, "[%s]\n\t%s = \"%s\"\n", section, key[dot+1:], configQuoting.Replace(value))
	}
	if r.format == "sha1" {
		set("core.repositoryformatversion", "0")
	} else {
		set("core.repositoryformatversion", "1")
		set("extensions.objectformat", r.format)
	}
	for _, s := range chosen {
		if s.section() != s.key { // git lists a key outside any section, and ignores it
			set(s.key, s.value)
		}
	}
	// What is committed here is thrown away or copied out: it needs no key, daemon or upkeep.
	for _, key := range []string{"core.bare", "core.fsmonitor", "core.sparsecheckout", "commit.gpgsign", "maintenance.auto"} {
		set(key, "false")
	}
	set("gc.auto", "0")
	return PlainFile(string(text))
}
