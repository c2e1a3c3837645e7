package opencode

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/sandbox"
)

// settingsPlace is a path that a variable can move, with the user's settings below it.
type settingsPlace struct {
	variable, path string
	files          []string
	// ignoreFile is the .gitignore that OpenCode adds there, if it does.
	ignoreFile string
}

func settingsPlaces(env []string) []settingsPlace {
	places := []settingsPlace{
		{"XDG_CONFIG_HOME", agent.FoldersOf(env).Config, agent.In(program, "config.json", "opencode.json", "opencode.jsonc"), "opencode/.gitignore"},
		{"OPENCODE_CONFIG_DIR", proc.Getenv(env, "OPENCODE_CONFIG_DIR"), []string{"opencode.json", "opencode.jsonc"}, ".gitignore"},
		{"OPENCODE_CONFIG", proc.Getenv(env, "OPENCODE_CONFIG"), []string{""}, ""},
	}
	return slices.DeleteFunc(places, func(place settingsPlace) bool { return !filepath.IsAbs(place.path) })
}

// shield returns the turn's environment. OpenCode adds schemaLine to any settings
// file of the user's that lacks it, so it is led to a copy of such a file. Links
// stand for all around that, up to the root, since settings name files by relative paths.
func shield(req agent.Request) ([]string, error) {
	env, root, copied := req.Env, filepath.Join(req.Scratch, "root"), false
	if err := os.RemoveAll(root); err != nil { // a copy must not be written through an earlier link
		return nil, err
	}
	if req.Sandbox.Confines() {
		addIgnoreFile(filepath.Join(agent.FoldersOf(env).Home, ".opencode"))
	}
	for _, place := range settingsPlaces(env) {
		for name, text := range place.standIns(req.Sandbox) {
			if err := writeNew(filepath.Join(root, place.path, name), text); err != nil {
				return nil, err
			}
			env = append(proc.Without(env, place.variable), place.variable+"="+filepath.Join(root, place.path))
			copied = true
		}
	}
	if !copied {
		return env, nil
	}
	return env, stream.LinkRest("/", root)
}

// standIns returns, by name, the content of the files that OpenCode would write there.
func (p settingsPlace) standIns(policy sandbox.Policy) map[string][]byte {
	files := map[string][]byte{}
	for _, name := range p.files {
		text, err := stream.ReadFor(policy, filepath.Join(p.path, name))
		if err == nil && len(text) > 0 && !bytes.Contains(text, []byte(`"$schema"`)) {
			files[name] = text
		}
	}
	// In the sandbox the place is read-only, and OpenCode stops if it cannot add this file.
	if policy.Confines() && p.ignoreFile != "" {
		if _, err := os.Lstat(filepath.Join(p.path, p.ignoreFile)); errors.Is(err, fs.ErrNotExist) {
			files[p.ignoreFile] = nil
		}
	}
	return files
}

// addIgnoreFile does for OpenCode what it cannot do in the sandbox, in a folder that no
// variable moves. It leaves alone a file that exists, and a folder that does not.
func addIgnoreFile(folder string) {
	file, err := os.OpenFile(filepath.Join(folder, ".gitignore"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err == nil {
		_, _ = file.WriteString(strings.Join(installed, "\n") + "\n") // an empty one would serve too
		_ = file.Close()
	}
}

func writeNew(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}
