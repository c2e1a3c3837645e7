package git

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

// A filter such as git-crypt or transcrypt keeps its key or its script in the git
// directory, and its settings in a section of its own. Both bear a name that is a word
// of the filter's name or commands, which is how a borrowing repository comes to get them.

// mostFilterBytes tells a filter's keys and scripts from a store of file contents.
const mostFilterBytes = 1 << 20

// gitsOwn are the entries of a git directory, and the sections of its configuration,
// that a filter's command may mention although they are not the filter's.
var gitsOwn = []string{
	"annex", "branch", "commit", "config", "core", "extensions", "HEAD", "hooks", "include", "index", "info", "lfs", "logs",
	"modules", "objects", "refs", "remote", "shallow", "tewake", "worktrees",
}

var notOfAName = regexp.MustCompile(`[^\pL\pN._-]+`)

// isFilterCommand reports whether s is the command of a filter other than Git LFS.
func (s setting) isFilterCommand() bool {
	variable := s.key[strings.LastIndex(s.key, ".")+1:]
	return s.section() == "filter" && !strings.HasPrefix(s.key, "filter.lfs.") &&
		slices.Contains([]string{"clean", "smudge", "process"}, variable)
}

// filterNames returns the names under which filters may keep their state.
func (s settings) filterNames() []string {
	var names []string
	for _, command := range s {
		if command.isFilterCommand() {
			names = append(names, command.subsection())
			names = append(names, notOfAName.Split(command.value, -1)...)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return name == "." || !fs.ValidPath(name) || slices.Contains(gitsOwn, name)
	})
}

// filterFiles returns, by path, what filters keep in the git directory.
func (r *Repo) filterFiles(config settings) (map[string]BorrowedFile, error) {
	all := map[string]BorrowedFile{}
	for _, name := range config.filterNames() {
		files, err := readIfSmall(os.DirFS(r.CommonDir), name)
		if err != nil {
			return nil, fmt.Errorf("read the files of a git filter: %w", err)
		}
		maps.Copy(all, files)
	}
	return all, nil
}

// readIfSmall returns the files at or below name, or none if they are too large together.
func readIfSmall(dir fs.FS, name string) (map[string]BorrowedFile, error) {
	files := map[string]BorrowedFile{}
	var size int64
	for _, file := range regularFiles(dir, name) {
		info, err := fs.Stat(dir, file)
		if err != nil {
			return nil, err
		}
		size += info.Size()
		if size > mostFilterBytes {
			return nil, nil
		}
		content, err := fs.ReadFile(dir, file)
		if err != nil {
			return nil, err
		}
		files[file] = BorrowedFile{Content: string(content), Mode: info.Mode().Perm() | 0o600}
	}
	return files, nil
}

// filtersInCheckout returns c so that filters run in the user's checkout. Git would
// start them in a workspace, where a command such as ./scripts/clean.sh is a file that
// an agent can rewrite, and they run outside the sandbox.
func (r *Repo) filtersInCheckout(config settings, c call) call {
	for i, s := range config {
		if !s.isFilterCommand() || s.value == "" || s.value != config.get(s.key) {
			continue
		}
		variable := fmt.Sprintf("TEWAKE_FILTER_%d", i)
		c.flags = append(c.flags, "--config-env="+s.key+"="+variable)
		c.env = append(c.env, "TEWAKE_CHECKOUT="+r.Root,
			variable+`=cd "$TEWAKE_CHECKOUT" || exit; GIT_WORK_TREE=$TEWAKE_CHECKOUT; `+s.value)
	}
	return c
}
