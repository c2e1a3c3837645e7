package stream

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/sandbox"
)

// Contains reports whether path is dir or lies in it, with links followed.
// Nothing contains, or lies in, the empty path.
func Contains(dir, path string) bool {
	if dir == "" || path == "" {
		return false
	}
	below, err := filepath.Rel(sandbox.Resolve(dir), sandbox.Resolve(path))
	return err == nil && filepath.IsLocal(below)
}

// ReadFor reads a file that an adapter copies for its agent. It refuses one that the
// sandbox hides, to which a project's variables or a link of an earlier turn may lead.
func ReadFor(policy sandbox.Policy, path string) ([]byte, error) {
	if _, err := os.Stat(path); err == nil && (policy.Hides(path) || policy.Hides(sandbox.Resolve(path))) {
		return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrPermission}
	}
	return os.ReadFile(path)
}

// OffLimits returns the user's checkouts, which a confined role's tools still may not
// read: they hold private files, for which the user's rules name only relative paths.
// It leaves out one that holds the workspace, as a home folder under git does.
func OffLimits(req agent.Request) []string {
	return slices.DeleteFunc(req.Checkouts(), func(checkout string) bool { return Contains(checkout, req.Dir) })
}

// InCheckout reports whether path lies in one of the user's checkouts, or holds one.
func InCheckout(req agent.Request, path string) bool {
	return slices.ContainsFunc(req.Checkouts(), func(checkout string) bool { return Contains(checkout, path) || Contains(path, checkout) })
}

// LinkRest makes the folder to stand in for from: it links all that from has and
// to lacks, in each folder that to has. What an agent may not change in from must
// have been copied before.
func LinkRest(from, to string) error {
	entries, err := os.ReadDir(from)
	if errors.Is(err, fs.ErrPermission) { // it may still be passed through, as /home often is
		entries, err = os.ReadDir(to)
	}
	if err != nil {
		return err
	}
	for _, entry := range entries {
		source, target := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
		info, err := os.Lstat(target)
		if errors.Is(err, fs.ErrNotExist) {
			err = os.Symlink(source, target)
		} else if err == nil && info.IsDir() {
			err = LinkRest(source, target)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
