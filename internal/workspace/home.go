package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/sandbox"
	"github.com/tewake/tewake/internal/text"
)

// Where a repository's pool lies.

// Dir returns the folder of repo's pool in the user's cache, with symbolic links
// resolved. A repository that was moved keeps its pool, with the unfinished edits
// and the conversations in it; one that was copied gets another. state is tewake's
// folder in the common directory, and id tells apart those that were at the same path one
// after another.
func Dir(repo *git.Repo, state, id string) (string, error) {
	cache, err := Cache()
	if err != nil {
		return "", err
	}
	// The name comes from the common directory so that linked worktrees agree.
	name := filepath.Base(strings.TrimSuffix(repo.CommonDir, ".git"))
	// These separate the entries of PATH and its like, or trouble shell scripts.
	name = strings.NewReplacer(":", "-", " ", "-").Replace(strings.TrimLeft(name, "."))
	last := poolOf(state).first()
	for dir, seed := last, repo.CommonDir+"\x00"+id; ; seed += "\x00" {
		owner := ownerOf(dir).first() // none if it is new, or the cache was emptied
		if filepath.Dir(dir) == cache && (owner == state || owner == "" || poolOf(owner).first() != dir) {
			if owner != state {
				err = claim(dir, owner, state)
			}
			if err == nil && dir != last {
				err = poolOf(state).set(dir)
			}
			return dir, err
		}
		dir = filepath.Join(cache, name+"-"+text.Digest(seed)[:12])
	}
}

// A pool and its repository name each other.
func poolOf(state string) note { return note(filepath.Join(state, "pool")) }
func ownerOf(pool string) note { return note(filepath.Join(pool, "owner")) }

// claim makes a pool that of the repository with that state. Its workspaces and their
// submodules then borrow objects from there, and no longer from its former owner.
func claim(dir, former, state string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	pool, err := os.OpenRoot(dir) // which no link of an agent's can leave
	if err != nil {
		return err
	}
	defer pool.Close()                       //nolint:errcheck // only a handle
	homes, _ := fs.Glob(pool.FS(), "*/work") // the pattern is sound
	for _, work := range homes {
		for _, folder := range append(note(filepath.Join(dir, work, "..", "filled")).read(), ".") {
			name := filepath.Join(work, folder, ".git/objects/info/alternates")
			lender, _ := pool.ReadFile(name) // its agent may have deleted it
			if rest, ok := strings.CutPrefix(string(lender), filepath.Dir(former)+"/"); ok {
				err = errors.Join(err, pool.WriteFile(name, []byte(filepath.Dir(state)+"/"+rest), 0o644))
			}
		}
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
	return sandbox.Resolve(filepath.Join(cache, "tewake")), nil
}
