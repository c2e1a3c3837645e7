package opencode

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/proc"
)

// shield returns the turn's environment. OpenCode adds schemaLine to any settings
// file of the user's that lacks it, so it is led to a copy of such a file. Links
// stand for all around that, up to the root, since settings name files by relative paths.
func shield(req agent.Request) ([]string, error) {
	env, root, copied := req.Env, filepath.Join(req.Scratch, "root"), false
	if err := os.RemoveAll(root); err != nil { // a copy must not be written through an earlier link
		return nil, err
	}
	for _, place := range []struct {
		variable, usual string
		files           []string
	}{
		{"XDG_CONFIG_HOME", filepath.Join(proc.Getenv(env, "HOME"), ".config"), []string{"opencode/config.json", "opencode/opencode.json", "opencode/opencode.jsonc"}},
		{"OPENCODE_CONFIG_DIR", "", []string{"opencode.json", "opencode.jsonc"}},
		{"OPENCODE_CONFIG", "", []string{""}},
	} {
		at := cmp.Or(proc.Getenv(env, place.variable), place.usual)
		if !filepath.IsAbs(at) {
			continue
		}
		for _, name := range place.files {
			text, err := os.ReadFile(filepath.Join(at, name))
			if err != nil || len(text) == 0 || bytes.Contains(text, []byte(`"$schema"`)) {
				continue
			}
			if err := writeNew(filepath.Join(root, at, name), text); err != nil {
				return nil, err
			}
			env, copied = append(proc.Without(env, place.variable), place.variable+"="+filepath.Join(root, at)), true
		}
	}
	if !copied {
		return env, nil
	}
	return env, stream.LinkRest("/", root)
}

func writeNew(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}
