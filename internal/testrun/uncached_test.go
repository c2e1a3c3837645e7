package testrun

import (
	"path/filepath"
	"testing"
)

func TestUncachedKeepsTheUsersFlags(t *testing.T) {
	stored := filepath.Join(t.TempDir(), "env")
	writeFile(t, stored, "GOPROXY=off\nGOFLAGS=-tags=stored\n")
	for pair, want := range map[string]string{
		"GOENV=off":           "-count=1",
		"GOENV=" + stored:     "-tags=stored -count=1",
		"GOFLAGS=-mod=vendor": "-mod=vendor -count=1",
		"GOFLAGS=-count=3":    "-count=3",
	} {
		env := []string{pair}
		if got := getenv(Uncached(env), "GOFLAGS"); got != want || env[0] != pair {
			t.Errorf("with %s, GOFLAGS is %q, and the argument has become %q", pair, got, env)
		}
	}
}
