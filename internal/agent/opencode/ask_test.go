package opencode

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/proc"
)

func TestReadUserConfig(t *testing.T) {
	const config = `printf '{\n  "default_agent": "mine"\n}\n'`
	for name, tc := range map[string]struct{ script, problem string }{
		"after a plugin's words": {script: `echo '{loaded}'; ` + config},
		"loses a race once":      {script: `[ -e tried ] || { : >tried; echo 'Unexpected error' >&2; exit 1; }; ` + config},
		"always fails":           {script: `echo 'Unexpected error' >&2; exit 1`, problem: "opencode exited with code 1: Unexpected error"},
		"prints nothing":         {problem: "cannot read what `opencode debug config` printed"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if err := os.WriteFile(filepath.Join(dir, program), []byte("#!/bin/sh\n# a scripted opencode\n"+tc.script), 0o700); err != nil {
				t.Fatal(err)
			}
			user, err := readUserConfig(t.Context(), agent.Request{Dir: dir, Scratch: dir, Env: []string{"PATH=" + dir}, Procs: proc.NewOwner(t.TempDir())})
			if tc.problem == "" && (err != nil || user.usual() != "mine") || tc.problem != "" && (err == nil || !strings.Contains(err.Error(), tc.problem)) {
				t.Errorf("got %+v and %v", user, err)
			}
		})
	}
}
