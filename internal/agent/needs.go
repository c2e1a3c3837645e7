package agent

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/tewake/tewake/internal/proc"
)

// Needs is what an agent must have outside its workspace. Its paths are absolute.
type Needs struct {
	// State holds the folders and files that it writes, to stay logged in and to keep
	// its conversations.
	State []string
	// Settings holds the paths in State by which a turn could change what the user's
	// own sessions do. They stay read-only.
	Settings []string
	// Login holds the files with its credentials, which are hidden from every other
	// process. One that is not in State is hidden from the agent too.
	Login []string
	// Credentials holds the hidden paths that it may read, such as a cloud's store with which it logs in.
	Credentials []string
	// Keys names the variables with which it logs in. Checks do not get them.
	Keys []string
}

// Folders is where programs keep the user's files.
type Folders struct{ Home, Config, Data, State, Cache string }

// FoldersOf returns the Folders of an environment.
func FoldersOf(env []string) Folders {
	home := cmp.Or(proc.Getenv(env, "HOME"), "/")
	folder := func(variable, usual string) string {
		return cmp.Or(proc.Getenv(env, variable), filepath.Join(home, usual))
	}
	return Folders{
		Home:   home,
		Config: folder("XDG_CONFIG_HOME", ".config"),
		Data:   folder("XDG_DATA_HOME", ".local/share"),
		State:  folder("XDG_STATE_HOME", ".local/state"),
		Cache:  folder("XDG_CACHE_HOME", ".cache"),
	}
}

// FoldersNamed returns the folders that exist where a program of that name would keep its state.
func FoldersNamed(program string, env []string) []string {
	f := FoldersOf(env)
	var found []string
	for _, prefix := range []string{f.Home + "/.", f.Data + "/", f.State + "/", f.Cache + "/"} {
		if info, err := os.Stat(prefix + program); err == nil && info.IsDir() {
			found = append(found, prefix+program)
		}
	}
	return found
}

// In returns the paths of names in folder.
func In(folder string, names ...string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(folder, name)
	}
	return paths
}

// Existing returns those of paths that are there now.
func Existing(paths ...string) []string {
	var found []string
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			found = append(found, path)
		}
	}
	return found
}
