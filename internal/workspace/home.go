package workspace

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
)

// Where a repository's pool lies.

// Dir returns the folder of repo's pool in the user's cache, with symbolic links
// resolved. A repository that was moved keeps its pool, with the unfinished edits
// and the conversations in it; one that was copied gets another. state is a folder
// of the repository's own, and id tells apart those that were at the same path one
// after another.
func Dir(repo *git.Repo, state, id string) (string, error) {
	cache, err := Cache()
	if err != nil {
		return "", err
	}
	dir := poolOf(state).first()
	if filepath.Dir(dir) == cache {
		owner := ownerOf(dir).first() // none if the cache was emptied
		if owner == state {
			return dir, nil
		}
		if owner == "" || poolOf(owner).first() != dir {
			return dir, claim(dir, state, repo)
		}
	}
	// The name comes from the common directory so that linked worktrees agree.
	name := filepath.Base(strings.TrimSuffix(repo.CommonDir, ".git"))
	// These separate the entries of PATH and its like, or trouble shell scripts.
	name = strings.NewReplacer(":", "-", " ", "-").Replace(strings.TrimLeft(name, "."))
	hash := sha256.Sum256([]byte(repo.CommonDir + "\x00" + id + "\x00" + dir))
	dir = filepath.Join(cache, fmt.Sprintf("%s-%x", name, hash[:6]))
	if err := claim(dir, state, repo); err != nil {
		return "", err
	}
	return dir, poolOf(state).set(dir)
}

// A pool and its repository name each other.
func poolOf(state string) note { return note(filepath.Join(state, "pool")) }
func ownerOf(pool string) note { return note(filepath.Join(pool, "owner")) }

// claim makes a pool that of the repository, whose objects its workspaces borrow.
func claim(dir, state string, repo *git.Repo) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	pool, err := os.OpenRoot(dir) // which no link of an agent's can leave
	if err != nil {
		return err
	}
	defer pool.Close()                                                        //nolint:errcheck // only a handle
	borrowers, _ := fs.Glob(pool.FS(), "*/work/.git/objects/info/alternates") // the pattern is sound
	for _, name := range borrowers {
		err = errors.Join(err, pool.WriteFile(name, []byte(filepath.Join(repo.CommonDir, "objects")+"\n"), 0o644))
	}
	if err != nil { // a pool that has its owner is not claimed again
		return err
	}
	return ownerOf(dir).set(state)
}

// Cache returns tewake's folder in the user's cache.
func Cache() (string, error) {
	cache := os.Getenv("XDG_CACHE_HOME")
	if !filepath.IsAbs(cache) {
		var err error
		if cache, err = os.UserCacheDir(); err != nil {
			return "", fault.New("there is no cache folder for workspaces: %v", err).
				Remedy("Set XDG_CACHE_HOME to the absolute path of a folder outside the repository.")
		}
	}
	return resolve(filepath.Join(cache, "tewake")), nil
}

// resolve follows the symbolic links in as much of path as exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}
