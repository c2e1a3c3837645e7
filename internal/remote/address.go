package remote

import (
	"net/url"
	"path"
	"strings"

	"github.com/tewake/tewake/internal/forge"
)

// Address is a repository on a host, as a remote's URL names it.
type Address struct {
	Host, Port string
	Repo       forge.Repo
}

// ParseAddress reads a URL or git's user@host:path. It reports false for a path
// on this machine.
func ParseAddress(remote string) (Address, bool) {
	if host, dir, ok := strings.Cut(remote, ":"); ok && !strings.Contains(host, "/") && !strings.HasPrefix(dir, "//") {
		remote = "ssh://" + host + "/" + dir
	}
	u, err := url.Parse(remote)
	if err != nil || u.Hostname() == "" {
		return Address{}, false
	}
	parts := strings.FieldsFunc(strings.TrimSuffix(path.Clean("/"+u.Path), "/.git"), func(r rune) bool { return r == '/' })
	if len(parts) < 2 {
		return Address{}, false
	}
	owner, name := parts[len(parts)-2], strings.TrimSuffix(parts[len(parts)-1], ".git")
	if strings.Trim(name, ".") == "" {
		return Address{}, false
	}
	return Address{strings.ToLower(u.Hostname()), u.Port(), forge.Repo{Owner: owner, Name: name}}, true
}
