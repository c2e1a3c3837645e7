package workspace_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/git/gittest"
	"github.com/tewake/tewake/internal/workspace"
)

func TestAPoolFollowsItsRepository(t *testing.T) {
	first, second, disk := t.TempDir(), t.TempDir(), gittest.At(t, gittest.TempDir(t))
	poolIn := func(cache, name string) string {
		t.Setenv("XDG_CACHE_HOME", cache)
		common := filepath.Join(disk.Dir, name)
		return must(workspace.Dir(&git.Repo{CommonDir: common}, filepath.Join(common, "tewake"), "id"))
	}
	disk.Sh("mkdir -p a/tewake")
	pool := poolIn(first, "a")
	poolIn(second, "a")
	equal(t, "after a time with another cache", poolIn(first, "a"), pool)

	const outer, inner = "agent-1/work/.git/objects/info/alternates", "agent-1/work/lib/.git/objects/info/alternates"
	inPool := gittest.At(t, pool)
	inPool.Write(files{outer: disk.Dir + "/a/objects\n", inner: disk.Dir + "/a/modules/lib/objects\n", "agent-1/filled": "lib\x00"})
	disk.Sh("mv a b")
	equal(t, "after a move", poolIn(first, "b"), pool)
	equal(t, "borrowed", strings.Fields(inPool.Sh("cat "+outer+" "+inner)), []string{disk.Dir + "/b/objects", disk.Dir + "/b/modules/lib/objects"})

	disk.Sh("cp -R b a")
	if poolIn(first, "a") == pool {
		t.Error("a copy at the old place shares the pool")
	}
}
