package workspace_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/git/gittest"
)

// BenchmarkTurn sets tewake's share of a turn beside `git status`.
func BenchmarkTurn(b *testing.B) {
	for _, size := range []int{10, 10_000} {
		b.Run(fmt.Sprint(size, " files"), func(b *testing.B) {
			user, all := gittest.New(b), files{}
			for i := range size {
				all[fmt.Sprintf("d%d/f%d", i/20, i)] = fmt.Sprint(i)
			}
			user.Commit("base", all)
			f := fixtureOf(b, user)
			// Git reads every file that is as new as its index.
			time.Sleep(time.Second)
			head := f.base
			turn := func() {
				head = f.snapshot().Commit
				f.checkout(head)
			}
			b.Run("git status", func(b *testing.B) {
				for b.Loop() {
					user.Git("status", "--porcelain")
				}
			})
			b.Run("idle", func(b *testing.B) {
				for b.Loop() {
					turn()
				}
			})
			b.Run("one edit", func(b *testing.B) {
				for b.Loop() {
					f.inside.Write(files{"edit": head})
					turn()
				}
			})
			b.Run("warm checkout", func(b *testing.B) {
				for b.Loop() {
					f.Touch()
					f.checkout(head)
				}
			})
		})
	}
}
