package plan

import (
	"strings"
	"testing"
)

func TestNamedFiles(t *testing.T) {
	paths := []string{"Makefile", "cmd/main.go", "tool/main.go", "bin/test", "src/greet.sh", "docs/使い方.md"}
	for request, want := range map[string]string{
		"Fix ./src/greet.sh.":        "src/greet.sh",
		"`greet.sh`の誤字":              "src/greet.sh",
		"docs/使い方.md を直す":            "docs/使い方.md",
		"Add a test to the Makefile": "Makefile",
		"Fix main.go":                "cmd/main.go tool/main.go",
		"Fix regreet.sh and src":     "",
	} {
		if got := strings.Join(namedFiles(request, paths), " "); got != want {
			t.Errorf("%q names %q, want %q", request, got, want)
		}
	}
}
