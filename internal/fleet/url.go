package fleet

import (
	"net/url"
	"path"
	"strings"

	"github.com/tewake/tewake/internal/text"
)

// What a fleet makes of a remote's URL.

// queuePrefix returns what the queues of a remote's workers begin with. A queue's
// name is also the ID of its worker's presence.
func queuePrefix(remoteURL string) string {
	return "tewake/" + text.Digest(Repository(remoteURL))[:16] + "/"
}

// Repository returns a remote's URL without what differs between those who reach
// it: the protocol, the port, the login and the .git at its end.
func Repository(remoteURL string) string {
	host, dir := "", remoteURL
	if _, rest, ok := strings.Cut(remoteURL, "://"); ok { // url.Parse refuses some passwords that git takes
		host, dir, _ = strings.Cut(rest, "/")
		host = (&url.URL{Host: host[strings.LastIndex(host, "@")+1:]}).Hostname()
		if plain, err := url.PathUnescape(dir); err == nil {
			dir = plain
		}
	} else if before, after, ok := strings.Cut(remoteURL, ":"); ok && !strings.Contains(before, "/") {
		host, dir = before[strings.LastIndex(before, "@")+1:], after
	}
	return strings.ToLower(host) + strings.TrimSuffix(path.Clean("/"+dir), ".git")
}

// secretOf returns the password or the token that a remote's URL holds, if any.
func secretOf(remoteURL string) string {
	scheme, rest, _ := strings.Cut(remoteURL, "://")
	host, _, _ := strings.Cut(rest, "/")
	login := host[:max(0, strings.LastIndex(host, "@"))]
	if _, password, ok := strings.Cut(login, ":"); ok {
		return password
	} else if strings.HasPrefix(scheme, "http") {
		return login
	}
	return ""
}
