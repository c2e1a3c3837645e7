package opencode

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"unicode"
)

// Whenever it starts, OpenCode installs its plugin library in a project's
// .opencode folder, and adds schemaLine to each settings file that has none.
var (
	installed     = []string{".gitignore", "node_modules", "package.json", "package-lock.json"}
	settingsFiles = []string{"opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"}
)

const schemaLine = "\n" + `  "$schema": "https://opencode.ai/config.json",`

// untouched is the state of what OpenCode changes in a workspace by itself.
type untouched struct {
	absent   []string
	settings map[string][]byte
}

func survey(dir string) untouched {
	u := untouched{settings: map[string][]byte{}}
	if info, err := os.Lstat(filepath.Join(dir, ".opencode")); err == nil && info.IsDir() {
		for _, name := range installed {
			path := filepath.Join(dir, ".opencode", name)
			if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
				u.absent = append(u.absent, path)
			}
		}
	}
	for _, name := range settingsFiles {
		path := filepath.Join(dir, name)
		if text, err := os.ReadFile(path); err == nil {
			u.settings[path] = text
		}
	}
	return u
}

// restore undoes OpenCode's own changes. A settings file that the model edited stays as it is.
func (u untouched) restore() error {
	var errs []error
	for _, path := range u.absent {
		// tewake is not confined, so it follows no link that the turn put in the folder's place.
		if info, err := os.Lstat(filepath.Dir(path)); err == nil && info.IsDir() {
			errs = append(errs, os.RemoveAll(path))
		}
	}
	for path, text := range u.settings {
		rest, _ := bytes.CutPrefix(bytes.TrimLeftFunc(text, unicode.IsSpace), []byte("{"))
		if now, _ := os.ReadFile(path); string(now) == "{"+schemaLine+string(rest) {
			errs = append(errs, os.WriteFile(path, text, 0o600))
		}
	}
	return errors.Join(errs...)
}
