package workspace_test

import (
	"fmt"
	"testing"

	"github.com/tewake/tewake/internal/git/gittest"
	"github.com/tewake/tewake/internal/workspace"
)

// withSiblings returns a fixture whose go.mod is manifest, and the folder around its repository.
func withSiblings(t *testing.T, manifest string) (*fixture, *gittest.Folder) {
	around := gittest.New(t)
	around.Write(files{
		"deep/kit/go.mod": "module kit", "deep/kit/a.go": "a", "deep/kit/sub/b.go": "b", "deep/kit/.env": "secret",
		"deep/kit/target/CACHEDIR.TAG": "", "deep/private/go.mod": "", "deep/notes/todo": "", "deep/hooks/go.mod": "", "far/go.mod": "",
		"deep/repo/go.mod": manifest, "deep/repo/inner/go.mod": "",
	})
	around.Sh(`cd deep/kit; ln -s a.go near; ln -s "$PWD/a.go" absolute; ln -s ../../far away
		cd ../repo; git init -q; git add .; git -c user.name=a -c user.email=a@example.invalid commit -qm Start`)
	return fixtureOf(t, gittest.At(t, around.Dir+"/deep/repo")), around
}

const listKit = "cd ../kit; find . ! -type d | sort | xargs"

func TestSiblingsAreCopies(t *testing.T) {
	f, around := withSiblings(t, "replace kit => ../kit")
	const copied = "./a.go ./go.mod ./near ./sub/b.go"
	equal(t, "copied", f.inside.Sh(listKit), copied)
	before := around.Sh("cat deep/kit/a.go deep/kit/sub/*")

	ok(t, f.MarkStart())
	equal(t, "edits before any", must(f.EditedSiblings(t.Context())), nil)
	f.agent("cd ../kit; echo x >near; echo x >new.go; rm -r sub; ln -s '" + around.Dir + "/deep/kit/sub' sub; mkdir build; touch build/a.o")
	equal(t, "edits", must(f.EditedSiblings(t.Context())), []string{"../kit/a.go", "../kit/new.go", "../kit/sub/b.go"})
	f.checkout(f.base)
	equal(t, "after a checkout", f.inside.Sh(listKit+"; cat a.go"), copied+"\na")
	equal(t, "the user's files", around.Sh("cat deep/kit/a.go deep/kit/sub/*"), before)

	digest := must(workspace.SiblingDigest(t.Context(), f.user.Open(), f.base))
	around.Write(files{"deep/kit/a.go": "newer"})
	equal(t, "same digest", must(workspace.SiblingDigest(t.Context(), f.user.Open(), f.base)) == digest, false)
	f.checkout(f.base)
	equal(t, "the user's edit", f.inside.Sh("cat ../kit/a.go"), "newer")

	f.user.Write(files{"go.mod": ""})
	f.checkout(f.base)
	equal(t, "once it is not named", f.inside.Sh("test -e ../kit || echo gone"), "gone")
}

func TestAnAgentCannotNameASibling(t *testing.T) {
	f, _ := withSiblings(t, "module app")
	f.agent("echo 'replace p => ../private' >go.mod")
	f.checkout(f.snapshot().Commit)
	equal(t, "the folder", f.inside.Sh("test -e ../private || echo absent"), "absent")
}

func TestSiblingsThatCannotBeCopied(t *testing.T) {
	f, _ := withSiblings(t, "use (\n\t../../far\n\t../hooks\n\t../repo/inner\n\t../notes\n\t../missing\n)")
	var got []string
	for _, s := range must(workspace.Siblings(t.Context(), f.user.Open(), f.base)) {
		got = append(got, fmt.Sprintf("%s: %s", s.Path, s.Obstacle))
	}
	equal(t, "siblings", got, []string{
		"../../far: it is more than one folder up",
		"../hooks: a workspace cannot have a folder of that name beside it",
		"../repo: it leads back to your checkout or to the workspaces",
	})
	equal(t, "copies", f.inside.Sh("ls -d ../../far ../hooks ../repo ../notes 2>/dev/null || true"), "")
}
