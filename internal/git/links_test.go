package git_test

import (
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/git/gittest"
)

func TestLinksThatLeadOutArePutBack(t *testing.T) {
	user := gittest.New(t)
	user.Write(files{"src/deep/a": "a", "folder/b": "b"})
	user.Sh("ln -s ../kit kit; ln -s src/deep down; ln -s down/../.. top; ln -s . src/here")
	base := user.Commit("base", nil)
	repo := user.Open()

	for _, c := range []struct{ name, script, putBack string }{
		{"inside", "ln -s ../../folder/b src/deep/b; ln -s missing/x dangling; ln -s down/../.. root", ""},
		{"absolute", `ln -s "$PWD/src" abs`, "abs"},
		{"above the top", "ln -s ../../x src/up; ln -s ../x src/fine", "src/up"},
		{"out and in again", `ln -s "../$(basename "$PWD")/src" around`, "around"},
		{"into .git", "ln -s .git/hooks hooks; ln -s ../.GIT src/shout; ln -s src/.git nested", "hooks nested src/shout"},
		{"through a link of the base that leads out", "ln -s kit/x via", "via"},
		{"through a link that stays inside", "ln -s src/here/../.. via", "via"},
		{"through a link in another case", "ln -s SRC/Here/../.. via", "via"},
		{"in a circle", "ln -s self self", "self"},
		{"in the place of a folder", "rm -r folder; ln -s /tmp folder", "folder"},
		{"a link of the base with another target", "rm kit; ln -s ../other kit", "kit"},
		{"a link of the base that another turns outward", "rm down; ln -s src down", "down"},
		{"a link of the base that a deletion turns outward", "rm down", "down"},
	} {
		user.Sh("git checkout -q --detach " + base + "; " + c.script)
		commit := user.Commit(c.name, files{"work": "stays"})
		cleaned, putBack, err := repo.WithoutLinksOut(t.Context(), base, commit)
		equal(t, c.name+": error", err, nil)
		equal(t, c.name, strings.Join(putBack, " "), c.putBack)
		equal(t, c.name+": the rest", user.Git("show", cleaned+":work"), "stays")
		if len(putBack) > 0 {
			equal(t, c.name+": what differs there", user.Git(append([]string{"diff", "--name-only", base, cleaned, "--"}, putBack...)...), "")
		}
	}
}
