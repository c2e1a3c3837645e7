package git_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/git/gittest"
)

// What the real git is given must be read back from its output unchanged.
func FuzzOutput(f *testing.F) {
	f.Add(" a\t\"b\"\n日本 -> :c", "one\ntwo\t= \"3\" #")
	f.Fuzz(func(t *testing.T, name, value string) {
		name = "f" + name
		if len(name) > 200 || strings.ContainsAny(name, "/\\") || strings.Contains(name+value, "\x00") || !utf8.ValidString(name+value) {
			t.Skip()
		}
		folder := gittest.New(t)
		subject := "s" + strings.Join(strings.Fields(value), " ")
		base := folder.Commit("base", gittest.Files{"base": ""})
		head := folder.Commit(subject, gittest.Files{name: value})
		folder.Git("config", "--", "remote.origin.url", value)
		repo, ctx := folder.Open(), t.Context()

		if got, err := repo.Changes(ctx, base, head); err != nil || !slices.Equal(got, []git.Change{{Path: name, Status: git.Added}}) {
			t.Errorf("adding %q changes %v: %v", name, got, err)
		}
		if layout, err := repo.Layout(ctx, head); err != nil || !layout.Has(name) {
			t.Errorf("the tree lacks %q: %v", name, err)
		}
		if got, err := repo.Log(ctx, git.Span{Tip: head, Not: []string{base}}, 9); err != nil || !slices.Equal(got, []git.Entry{{Commit: head, Subject: subject}}) {
			t.Errorf("the log of %q is %q: %v", subject, got, err)
		}
		if got, err := repo.Address(ctx, "origin"); err != nil || got != value {
			t.Errorf("the setting %q is read as %q: %v", value, got, err)
		}
	})
}
