package workspace_test

import (
	"testing"

	"github.com/tewake/tewake/internal/workspace"
)

func TestACheckWorkspaceKeepsOnlyInstallsAndCaches(t *testing.T) {
	f := fixtureOfKind(t, superproject(t), workspace.Check)
	f.agent("touch vendor/lib/setup.o")
	ok(t, f.KeepIgnored(t.Context()))
	f.agent(`touch vendor/lib/stale.o stray
		mkdir -p built/deep cache ../outside; touch built/deep/file cache/CACHEDIR.TAG ../outside/precious
		ln -s ../outside link`)
	const list = "for name in vendor/lib/*.o stray built cache link ../outside/precious; do [ ! -e $name ] || echo $name; done"

	f.checkout(f.base)
	equal(t, "what is left", f.inside.Sh(list), "vendor/lib/setup.o\ncache\n../outside/precious")

	ok(t, f.SetSetupStamp(""))
	f.Touch()
	f.checkout(f.base)
	equal(t, "without a set-up", f.inside.Sh(list), "cache\n../outside/precious")
}
