package git

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"sync"
)

// The identity of commits where git knows none.
const (
	fallbackName  = "tewake"
	fallbackEmail = "tewake@localhost"
)

// setting is one line of git's configuration.
type setting struct {
	key, value string // key is in lower case, but for its subsection
	scope      string // as `git config --show-scope` names it
}

// isLocal reports whether the repository sets s, and not the user or the system.
func (s setting) isLocal() bool { return s.scope == "local" || s.scope == "worktree" }

func (s setting) section() string {
	section, _, _ := strings.Cut(s.key, ".")
	return section
}

// subsection returns the middle one of a key's three parts, or "" if it has two.
func (s setting) subsection() string {
	_, subsection, _ := strings.Cut(s.key[:max(0, strings.LastIndex(s.key, "."))], ".")
	return subsection
}

// settings are in the order that git reads them: the last of a key wins.
type settings []setting

type configCache struct {
	sync.Mutex
	loaded bool
	all    settings
}

// settings returns the configuration as it was when first asked for.
func (r *Repo) settings(ctx context.Context) (settings, error) {
	r.config.Lock()
	defer r.config.Unlock()
	if r.config.loaded {
		return r.config.all, nil
	}
	out, err := r.git(ctx, "config", "-z", "--show-scope", "--list")
	if err != nil {
		return nil, err
	}
	for fields := records(out); len(fields) >= 2; fields = fields[2:] {
		key, value, hasValue := strings.Cut(fields[1], "\n")
		if !hasValue {
			value = "true"
		}
		if fields[0] == "command" && key == "core.hookspath" { // tewake's own override
			continue
		}
		r.config.all = append(r.config.all, setting{key, value, fields[0]})
	}
	r.config.loaded = true
	return r.config.all, nil
}

func (s settings) get(key string) string {
	for _, candidate := range slices.Backward(s) {
		if candidate.key == key {
			return candidate.value
		}
	}
	return ""
}

func (s settings) hasLFS() bool {
	return s.get("filter.lfs.process") != "" || s.get("filter.lfs.clean") != ""
}

// identity returns who the "author" or the "committer" is. It follows git's
// order of precedence, but never guesses from the account and the host's name.
func (s settings) identity(role string) (name, email string) {
	variable := "GIT_" + strings.ToUpper(role)
	name = cmp.Or(os.Getenv(variable+"_NAME"), s.get(role+".name"), s.get("user.name"), fallbackName)
	email = cmp.Or(os.Getenv(variable+"_EMAIL"), s.get(role+".email"), s.get("user.email"), os.Getenv("EMAIL"), fallbackEmail)
	return name, email
}

func (s settings) identityEnv() []string {
	author, authorEmail := s.identity("author")
	committer, committerEmail := s.identity("committer")
	return []string{
		"GIT_AUTHOR_NAME=" + author, "GIT_AUTHOR_EMAIL=" + authorEmail,
		"GIT_COMMITTER_NAME=" + committer, "GIT_COMMITTER_EMAIL=" + committerEmail,
	}
}
