package git

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A parcel is a commit that carries data to another machine: its tree is one
// file, and its parents are the commits that the data speaks of.

const parcelFile = "parcel"

// Wrap makes a parcel of size bytes from content, kept among run's pins under name.
func (r *Repo) Wrap(ctx context.Context, run, name string, content io.Reader, size int64, commits []string) (string, error) {
	folder, err := pinFolder(run)
	if err != nil {
		return "", err
	}
	if err := requireIDs(commits...); err != nil {
		return "", err
	}
	var head strings.Builder
	fmt.Fprintf(&head, "commit %s\nmark :1\ncommitter tewake <tewake@localhost> 0 +0000\ndata 0\n", folder+name)
	for _, commit := range slices.Compact(slices.Sorted(slices.Values(commits))) {
		fmt.Fprintf(&head, "merge %s\n", commit) // with no "from", the tree begins empty
	}
	fmt.Fprintf(&head, "M 100644 inline %s\ndata %d\n", parcelFile, size)
	out, err := r.run(ctx, call{
		args:   []string{"fast-import", "--quiet", "--force", "--done"},
		stream: io.MultiReader(strings.NewReader(head.String()), content, strings.NewReader("\nget-mark :1\ndone\n")),
	})
	return strings.TrimSpace(out), err
}

// Unwrap writes a parcel's content.
func (r *Repo) Unwrap(ctx context.Context, w io.Writer, parcel string) error {
	if err := requireIDs(parcel); err != nil {
		return err
	}
	_, err := r.run(ctx, call{args: []string{"cat-file", "blob", parcel + ":" + parcelFile}, stdout: w})
	return err
}

// Send puts a parcel on a remote under the name that it has here.
func (r *Repo) Send(ctx context.Context, remote, run, name, parcel string) error {
	folder, err := pinFolder(run)
	if err != nil {
		return err
	}
	if err := r.pushLFS(ctx, remote, name, parcel); err != nil {
		return err
	}
	return r.pushRefs(ctx, remote, parcel+":"+folder+name)
}

// Collect fetches what another machine has sent.
func (r *Repo) Collect(ctx context.Context, remote, run, name string) error {
	folder, err := pinFolder(run)
	if err != nil {
		return err
	}
	return r.fetchRef(ctx, remote, folder+name, folder+name)
}

// Sent returns the names of run's parcels on a remote.
func (r *Repo) Sent(ctx context.Context, remote, run string) (names []string, err error) {
	folder, err := pinFolder(run)
	if err != nil {
		return nil, err
	}
	out, err := r.run(ctx, call{network: true, args: []string{"ls-remote", "--refs", "--", remote, folder + "*"}})
	for _, line := range lines(out) {
		if _, name, ok := strings.Cut(line, "\t"+folder); ok {
			names = append(names, name)
		}
	}
	return names, err
}

// Discard deletes parcels on a remote. One that is not there is no error.
func (r *Repo) Discard(ctx context.Context, remote, run string, names []string) error {
	folder, err := pinFolder(run)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(names, 500) {
		specs := make([]string, len(some))
		for i, name := range some {
			specs[i] = ":" + folder + name
		}
		if err := r.pushRefs(ctx, remote, specs...); err != nil {
			return err
		}
	}
	return nil
}

// RequirePush fails if a remote would refuse parcels from here. It changes nothing there.
func (r *Repo) RequirePush(ctx context.Context, remote string) error {
	return r.Discard(ctx, remote, "fleet", []string{"probe"})
}

// FetchSubmodules gives a Mirror clones of commit's submodules, at any depth, from
// the addresses that commit names. It must not be called concurrently.
func (r *Repo) FetchSubmodules(ctx context.Context, commit string) error {
	if err := requireIDs(commit); err != nil {
		return err
	}
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(r.gitDir, "tewake-submodules")} // in its own, every file must count as untracked
	for _, args := range [][]string{
		{"read-tree", commit},
		{"checkout-index", "--force", "--", ".gitmodules"},
		{"submodule", "--quiet", "sync", "--recursive"},
		{"submodule", "--quiet", "update", "--init", "--recursive", "--force"},
	} {
		if _, err := r.run(ctx, call{env: env, args: args, network: true}); err != nil {
			return err
		}
	}
	return nil
}

// Mirror returns a clone of url in dir with no files checked out, which it makes
// or brings up to date. It is for a process that has the clone to itself: all
// pins in it are dropped.
func Mirror(ctx context.Context, url, dir string) (*Repo, error) {
	if _, err := os.Stat(dir); err != nil {
		part := dir + ".part"
		if err := os.RemoveAll(part); err != nil {
			return nil, err
		}
		if _, err := newRepo("git").exec(ctx, "", nil, call{network: true, args: []string{"clone", "--quiet", "--no-checkout", "--no-local", "--origin=origin", "--", url, part}}); err != nil {
			return nil, err
		}
		if err := os.Rename(part, dir); err != nil {
			return nil, err
		}
	}
	r, err := Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	for _, c := range []call{
		{args: []string{"remote", "set-url", "--", "origin", url}},
		{args: []string{"fetch", "--quiet", "--prune", "origin"}, network: true},
	} {
		if _, err := r.run(ctx, c); err != nil {
			return nil, err
		}
	}
	if err := r.deleteRefs(ctx, "refs/tewake/"); err != nil {
		return nil, err
	}
	_, err = r.run(ctx, call{config: []string{"gc.auto=6700", "gc.autoDetach=false"}, args: []string{"gc", "--auto", "--quiet"}})
	return r, err
}

// Address returns a remote's URL as it is configured, or "" if there is no such remote.
func (r *Repo) Address(ctx context.Context, remote string) (string, error) {
	config, err := r.settings(ctx)
	return config.get("remote." + remote + ".url"), err
}
