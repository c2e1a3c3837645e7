package git

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// trunks are the branches that scripts compare with, whichever one is checked out.
var trunks = []string{heads + "main", heads + "master"}

type sharedRefsCache struct {
	sync.Mutex
	stamp string // of the refs that files came from
	files map[string]string
}

// sharedRefs returns, by path, the files that give a borrowing repository a copy
// of the refs that a clone would have: the tags, the remote-tracking branches, the
// user's current branch and the trunk. The map must not be changed. It starts a
// process only when a ref has changed.
func (r *Repo) sharedRefs(ctx context.Context) (map[string]string, error) {
	r.refs.Lock()
	defer r.refs.Unlock()
	stamp := r.refsStamp()
	if r.refs.files != nil && r.refs.stamp == stamp {
		return r.refs.files, nil
	}
	out, err := r.git(ctx, "for-each-ref", "--format=%(HEAD)%00%(objectname)%00%(refname)%00%(symref)", "refs/tags", "refs/remotes", "refs/heads")
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	var packed []string
	for _, line := range lines(out) {
		fields := strings.Split(line, "\x00")
		if len(fields) != 4 {
			return nil, fmt.Errorf("git for-each-ref: unexpected record %q", line)
		}
		current, id, name, target := fields[0] == "*", fields[1], fields[2], fields[3]
		isBranch := strings.HasPrefix(name, heads)
		switch {
		case isBranch && !current && !slices.Contains(trunks, name):
		case target != "" && !isBranch: // such as origin/HEAD, which cannot be packed
			files[name] = "ref: " + target + "\n"
		default:
			packed = append(packed, id+" "+name)
		}
	}
	if len(packed) > 0 {
		files["packed-refs"] = join(packed, "\n")
	}
	r.refs.stamp, r.refs.files = stamp, files
	return files, nil
}

// refsStamp returns a text that changes whenever one of the shared refs does. It
// leaves out the branches of runs, which move with every landing.
func (r *Repo) refsStamp() string {
	places := []string{filepath.Join(r.gitDir, "HEAD")}
	for _, name := range []string{"packed-refs", "reftable", "refs/tags", "refs/remotes", "refs/heads"} {
		places = append(places, filepath.Join(r.CommonDir, name))
	}
	runBranches := filepath.Join(r.CommonDir, "refs/heads/tewake")
	var stamp []byte
	for _, place := range places {
		// What is missing or cannot be read holds no ref for git either.
		_ = filepath.WalkDir(place, func(name string, entry fs.DirEntry, err error) error {
			if name == runBranches && err == nil && entry.IsDir() {
				return fs.SkipDir
			}
			if err != nil || entry.IsDir() {
				return nil
			}
			if info, err := entry.Info(); err == nil {
				stamp = fmt.Appendf(stamp, "%s %d %d\n", name, info.Size(), info.ModTime().UnixNano())
			}
			return nil
		})
	}
	return string(stamp)
}
