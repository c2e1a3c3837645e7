package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// inherited are the repository's settings that decide whether a file counts as
// changed. With its filters, they are all that a borrowing repository gets.
var inherited = []string{
	"core.attributesfile", "core.autocrlf", "core.eol", "core.excludesfile", "core.filemode",
	"core.ignorecase", "core.precomposeunicode", "core.symlinks",
}

// BorrowerFiles returns, by path, the files of a git directory whose HEAD is
// detached at commit. It reads r's objects but can remove none, and has its own
// copy of the refs that a clone would have. It has no stash, remote or hook of
// r's. It still needs a refs folder and an index.
func (r *Repo) BorrowerFiles(ctx context.Context, commit string) (map[string]string, error) {
	config, err := r.settings(ctx)
	if err := errors.Join(err, requireIDs(commit)); err != nil {
		return nil, err
	}
	files := map[string]string{
		"HEAD":                    commit + "\n",
		"config":                  borrowedConfig(config, r.format),
		"objects/info/alternates": filepath.Join(r.CommonDir, "objects") + "\n",
	}
	refs, err := r.sharedRefs(ctx)
	if err != nil {
		return nil, err
	}
	maps.Copy(files, refs)
	for _, name := range []string{"shallow", "info/exclude", "info/attributes"} {
		if content, err := os.ReadFile(filepath.Join(r.CommonDir, name)); err == nil {
			files[name] = string(content)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("read the repository's settings: %w", err)
		}
	}
	return files, nil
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
