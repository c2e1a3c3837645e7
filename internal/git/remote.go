package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Remote is one of the repository's remotes.
type Remote struct {
	Name string
	// URLs holds its address as configured, and then as insteadOf rules rewrite it.
	URLs [2]string
}

// Remotes returns where branch would be pushed, and where its pull request
// belongs: the remote named upstream, if there is one. Both are zero if the
// repository has no remote. It makes no connection.
func (r *Repo) Remotes(ctx context.Context, branch string) (push, base Remote, err error) {
	out, err := r.git(ctx, "remote")
	names := lines(out)
	if err != nil || len(names) == 0 {
		return push, base, err
	}
	config, err := r.settings(ctx)
	if err != nil {
		return push, base, err
	}
	tracked := config.get("branch." + branch + ".remote")
	if tracked == "upstream" { // a fork's default branch often tracks it
		tracked = ""
	}
	preferred := []string{config.get("branch." + branch + ".pushremote"), config.get("remote.pushdefault"), tracked, "origin", names[0]}
	push.Name = preferred[slices.IndexFunc(preferred, func(name string) bool { return slices.Contains(names, name) })]
	if base.Name = push.Name; slices.Contains(names, "upstream") {
		base.Name = "upstream"
	}
	for _, remote := range []*Remote{&push, &base} {
		rewritten, err := r.git(ctx, "remote", "get-url", "--", remote.Name)
		if err != nil {
			return push, base, err
		}
		remote.URLs = [2]string{config.get("remote." + remote.Name + ".url"), strings.TrimSpace(rewritten)}
	}
	return push, base, nil
}

// ValidBranch reports whether git takes name for a branch.
func (r *Repo) ValidBranch(ctx context.Context, name string) bool {
	_, err := r.git(ctx, "check-ref-format", heads+name)
	return err == nil && !strings.HasPrefix(name, "-") && name != "HEAD" && name != "@"
}

// RemoteHeads is what a remote has.
type RemoteHeads struct {
	Default  string            // the branch; empty if the remote has no commit
	Branches map[string]string // commits, by branch
}

// ListRemote asks a remote for its branches.
func (r *Repo) ListRemote(ctx context.Context, remote string) (RemoteHeads, error) {
	out, err := r.run(ctx, call{network: true, args: []string{"ls-remote", "--symref", "--", remote, "HEAD", heads + "*"}})
	found := RemoteHeads{Branches: map[string]string{}}
	for _, line := range lines(out) {
		value, ref, _ := strings.Cut(line, "\t")
		if target, ok := strings.CutPrefix(value, "ref: "+heads); ok && ref == "HEAD" {
			found.Default = target
		} else if branch, ok := strings.CutPrefix(ref, heads); ok && requireIDs(value) == nil {
			found.Branches[branch] = value
		}
	}
	if found.Branches[found.Default] == "" {
		found.Default = ""
	}
	return found, err
}

// Fetch returns the head of a remote's branch, pinned for run. listed is where
// ListRemote saw it. None of the user's refs moves.
func (r *Repo) Fetch(ctx context.Context, run, remote, branch, listed string) (string, error) {
	commit, err := r.Resolve(ctx, listed)
	if err != nil {
		return "", err
	}
	if commit == "" {
		folder, err := pinFolder(run)
		if err != nil {
			return "", err
		}
		if err := r.fetchRef(ctx, remote, heads+branch, folder+"fetched"); err != nil {
			return "", err
		}
		if commit, err = r.Resolve(ctx, folder+"fetched"); err != nil {
			return "", err
		}
	}
	return commit, r.Pin(ctx, run, commit)
}

// Push moves a remote's branch forward to commit, and never by force. It runs no
// hook: the caller has run pre-push where the project is set up. LFS objects go
// first, so that the remote never has a pointer without its object.
func (r *Repo) Push(ctx context.Context, remote, branch, commit string) error {
	if err := requireIDs(commit); err != nil {
		return err
	}
	if err := r.pushLFS(ctx, remote, branch, commit); err != nil {
		return err
	}
	return r.pushRefs(ctx, remote, commit+":"+heads+branch)
}

func (r *Repo) fetchRef(ctx context.Context, remote, from, to string) error {
	_, err := r.run(ctx, call{network: true, args: []string{
		"fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", "--refmap=", "--", remote, "+" + from + ":" + to,
	}})
	return err
}

func (r *Repo) pushRefs(ctx context.Context, remote string, specs ...string) error {
	_, err := r.run(ctx, call{network: true, config: []string{"advice.pushUpdateRejected=false"}, args: append([]string{
		"push", "--quiet", "--no-follow-tags", "--recurse-submodules=no", "--", remote,
	}, specs...)})
	return err
}

// Trouble is why git could not work with a remote.
type Trouble int

// The troubles.
const (
	OtherTrouble Trouble = iota
	NoCredentials
	NoConnection
)

// TroubleOf sorts an error of ListRemote, Fetch or Push.
func TroubleOf(err error) Trouble {
	failure, ok := errors.AsType[*exitError](err)
	says := func(texts ...string) bool {
		return ok && slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(failure.stderr, text) })
	}
	switch {
	case says("Authentication failed", "could not read Username", "could not read Password", "Permission denied (", "returned error: 401"):
		return NoCredentials
	case errors.Is(err, errSilent), says("Could not resolve host", "Failed to connect", "Connection re", "timed out", "Network is unreachable", "returned error: 5", "early EOF"),
		says("dial tcp", "from HTTP 5"): // in the words of LFS
		return NoConnection
	}
	return OtherTrouble
}

var errSilent = fmt.Errorf("the remote did not finish within %s", networkTimeout)

// HookInput returns the line that a pre-push hook reads. old may be "".
func HookInput(branch, commit, old string) string {
	return fmt.Sprintf("%s %s %s %s\n", heads+branch, commit, heads+branch, cmp.Or(old, strings.Repeat("0", len(commit))))
}
