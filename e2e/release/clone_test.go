//go:build e2e

package release_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestInstallFromAFreshClone(t *testing.T) {
	t.Parallel()
	const version = "v0.99.0"
	u := newUser(t)
	// The origin has what a commit of the checkout would, so it lacks all that git ignores.
	origin := filepath.Join(t.TempDir(), "tewake.git")
	u.types(`git init --quiet --bare "$1"
		export GIT_DIR=$1 GIT_WORK_TREE=$2
		git add --all
		git -c user.name=Test -c user.email=test@example.com commit --quiet --message Release
		git tag "$3"`, origin, checkout, version)
	u.types(`git clone --quiet "file://$1"`, origin)

	// Go keeps this machine's caches, and stamps the version even where it is set not to.
	clone := filepath.Join(u.home, "tewake")
	run(t, clone, append(os.Environ(), "GOBIN="+filepath.Join(u.prefix, "bin"), "GOFLAGS=-buildvcs=true"), "go", "install", "./cmd/tewake")
	must(t, os.RemoveAll(clone))
	u.triesTheDemo(version)
}
