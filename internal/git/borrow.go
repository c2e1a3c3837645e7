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
	"syscall"
)

// inherited are the repository's settings that decide whether a file counts as
// changed. With its filters, they are all that a borrowing repository gets.
var inherited = []string{
	"core.attributesfile", "core.autocrlf", "core.eol", "core.excludesfile", "core.filemode",
	"core.ignorecase", "core.precomposeunicode", "core.symlinks",
}

// WriteRepository gives the folder a .git, where there must be none, with a
// copy of the index and HEAD detached at commit. It reads the user's objects
// but can remove none, and shares no ref, stash, remote or hook with them.
func (x *Index) WriteRepository(ctx context.Context, commit string) error {
	config, err := x.repo.settings(ctx)
	if err := errors.Join(err, requireIDs(commit)); err != nil {
		return err
	}
	if err := x.writeRepository(commit, config); err != nil {
		return fmt.Errorf("write the workspace's .git: %w", err)
	}
	return nil
}

func (x *Index) writeRepository(commit string, config settings) error {
	dir, source := filepath.Join(x.dir, ".git"), x.repo.CommonDir
	for _, folder := range []string{".", "refs", "info", "objects", "objects/info"} {
		if err := os.Mkdir(filepath.Join(dir, folder), 0o755); err != nil {
			return err
		}
	}
	files := map[string]string{
		"HEAD":                    commit + "\n",
		"config":                  borrowedConfig(config, x.repo.format),
		"objects/info/alternates": filepath.Join(source, "objects") + "\n",
	}
	for _, name := range []string{"shallow", "info/exclude", "info/attributes"} {
		if content, err := os.ReadFile(filepath.Join(source, name)); err == nil {
			files[name] = string(content)
		} else if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			return err
		}
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			return err
		}
	}
	return copyIndex(x.file, filepath.Join(dir, "index"))
}

var configQuoting = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func borrowedConfig(config settings, format string) string {
	var text []byte
	set := func(key, value string) {
		dot := strings.LastIndex(key, ".")
		section, sub, nested := strings.Cut(key[:dot], ".")
		if nested {
			section += ` "` + configQuoting.Replace(sub) + `"`
		}
		text = fmt.Appendf(text, "[%s]\n\t%s = \"%s\"\n", section, key[dot+1:], configQuoting.Replace(value))
	}
	if format == "sha1" {
		set("core.repositoryformatversion", "0")
	} else {
		set("core.repositoryformatversion", "1")
		set("extensions.objectformat", format)
	}
	// What is committed here is thrown away: it needs no key, daemon or upkeep.
	for _, key := range []string{"core.bare", "core.fsmonitor", "core.sparsecheckout", "commit.gpgsign", "maintenance.auto"} {
		set(key, "false")
	}
	set("gc.auto", "0")
	name, email := config.identity("author")
	set("user.name", name)
	set("user.email", email)
	for _, s := range config {
		if slices.Contains(inherited, s.key) || s.local && strings.HasPrefix(s.key, "filter.") {
			set(s.key, s.value)
		}
	}
	return string(text)
}
