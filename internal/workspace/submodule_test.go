package workspace_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/git/gittest"
	"github.com/tewake/tewake/internal/workspace"
)

// superproject has the submodule vendor/lib, and in that the submodule inner.
// The repositories that they came from are gone.
func superproject(t *testing.T) *gittest.Folder {
	inner, library, user := gittest.New(t), gittest.New(t), gittest.New(t)
	const submodule = "git -c protocol.file.allow=always submodule --quiet "
	inner.Commit("inner", files{"inner.go": "inner"})
	library.Sh(submodule + "add '" + inner.Dir + "' inner")
	library.Commit("library", files{"lib.go": "lib", ".gitignore": "*.o\n"})
	user.Sh(submodule + "add --name the.lib '" + library.Dir + "' vendor/lib;" + submodule + "update --init --recursive")
	user.Commit("base", project())
	user.Sh("git config submodule.recurse true; rm -rf '" + inner.Dir + "' '" + library.Dir + "'")
	return user
}

// vendored returns the files under vendor, without those of git.
func (f *fixture) vendored() files {
	all := f.inside.OnDisk()
	maps.DeleteFunc(all, func(name, _ string) bool {
		return !strings.HasPrefix(name, "vendor/") || strings.Contains(name, "/.git")
	})
	return all
}

func filled() files { return files{"vendor/lib/lib.go": "lib", "vendor/lib/inner/inner.go": "inner"} }

func TestEditsInSubmodulesAreDropped(t *testing.T) {
	f := fixtureOf(t, superproject(t))
	modules := gittest.At(t, f.user.Dir+"/.git/modules")
	before := modules.OnDisk()
	for script, dropped := range map[string][]string{
		"":                       nil,
		"rm -rf vendor/lib/.git": nil,
		"git -C vendor/lib commit -q --allow-empty -m moved":             nil,
		"echo x >vendor/lib/lib.go":                                      {"vendor/lib"},
		"cd vendor/lib; touch x; git add x; git commit -qm x; git gc -q": {"vendor/lib"},
		"rm -rf vendor":            {"vendor/lib"},
		"touch vendor/lib/inner/x": {"vendor/lib/inner"},
		"cd vendor/lib; rm -rf inner; ln -s '" + modules.Dir + "' inner": {"vendor/lib"},
	} {
		f.agent("touch new; " + script)
		snapshot := f.snapshot()
		equal(t, "dropped after "+script, snapshot.Dropped, dropped)
		equal(t, "changes after "+script, f.user.Git("diff", "--name-only", f.base, snapshot.Commit), "new")
		f.checkout(snapshot.Commit)
		equal(t, "files after "+script, f.vendored(), filled())
		equal(t, "status after "+script, f.inside.Git("status", "--porcelain"), "")
		f.checkout(f.base)
	}
	f.agent("rm -rf vendor .gitmodules")
	equal(t, "removed on purpose", f.changes(), []string{"D .gitmodules", "D vendor/lib"})
	equal(t, "the user's clones", modules.OnDisk(), before)
}

func TestSubmodulesFollowTheTree(t *testing.T) {
	f := fixtureOf(t, superproject(t))
	f.user.Sh("cd vendor/lib; printf next >lib.go; git -c user.name=a -c user.email=a@b commit -qam next")
	next := f.user.Commit("next", nil)
	f.user.Sh("git rm -q vendor/lib")
	without := f.user.Commit("without", files{".gitignore": "vendor\n"})

	f.checkout(next)
	equal(t, "a later commit", f.vendored()["vendor/lib/lib.go"], "next")
	f.agent("touch vendor/lib/x vendor/lib/inner/x")
	f.restart()
	f.checkout(f.base)
	equal(t, "an earlier one", f.vendored(), filled())
	f.checkout(without)
	equal(t, "removed", f.vendored(), files{})
}

func TestSubmodulesThatTheUserLacksStayEmpty(t *testing.T) {
	for name, script := range map[string]string{
		"deinitialised":       "git submodule --quiet deinit --force vendor/lib",
		"an unfetched commit": "git update-index --cacheinfo 160000," + strings.Repeat("1", 40) + ",vendor/lib",
		"a name that escapes": "git config -f .gitmodules --rename-section submodule.the.lib submodule.../modules/the.lib; git add .gitmodules",
	} {
		t.Run(name, func(t *testing.T) {
			user := superproject(t)
			user.Sh(script + "; git commit -q --allow-empty -m x")
			f := fixtureOf(t, user)
			equal(t, "absent", must(user.Open().AbsentSubmodules(t.Context(), f.base)), []string{"vendor/lib"})
			equal(t, "files", f.vendored(), files{})
			f.agent("touch vendor/lib/edit")
			equal(t, "an edit inside", f.snapshot(), workspace.Snapshot{Commit: f.base, Dropped: []string{"vendor/lib"}})
		})
	}
}

func TestWarmSubmodules(t *testing.T) {
	f := fixtureOf(t, superproject(t))
	f.agent("touch vendor/lib/setup.o vendor/lib/stale.o")
	equal(t, "an idle turn", gittest.Processes(t, func() { f.checkout(f.snapshot().Commit) }), []string{"ls-files", "ls-files", "ls-files"})

	f.restart()
	f.checkout(f.base)
	equal(t, "ignored files", f.inside.Sh("cd vendor/lib; echo *.o"), "setup.o stale.o")
}
