//go:build e2e

// Package checks_test runs tewake on small real projects, with their real
// toolchains and a scripted agent whose reviewers approve everything.
package checks_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/scenario"
)

func TestMain(m *testing.M) { scenario.Main(m) }

// TestScripts plays the scenarios in each folder of testdata. A folder whose
// name ends in _slow needs the large toolchains.
func TestScripts(t *testing.T) {
	folders, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range folders {
		t.Run(folder.Name(), func(t *testing.T) {
			if testing.Short() && strings.HasSuffix(folder.Name(), "_slow") {
				t.Skip("it runs only with scripts/e2e -all")
			}
			t.Parallel()
			scenario.Run(t, filepath.Join("testdata", folder.Name()), map[string]scenario.Word{"use": use, "serve": serve})
		})
	}
}

// TestScriptsUnderLandlock plays them again as on a system that forbids namespaces.
func TestScriptsUnderLandlock(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" {
		t.Skip("it runs only on Linux, with scripts/e2e -all")
	}
	output, err := exec.CommandContext(t.Context(), "without", "namespaces", os.Args[0], "-test.run=^TestScripts$").CombinedOutput()
	if err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
