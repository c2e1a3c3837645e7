package stream

import (
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/tewake/tewake/internal/sandbox"
)

// Namespaces can make only a path that exists read-only. A turn could thus create a file
// of settings that its user lacks, such as one with hooks for the user's own sessions.
// So an empty placeholder stands at each such path for as long as any turn runs.

// placeholderTime tells a placeholder from a file that the user has made or edited since.
var placeholderTime = time.Date(2000, time.January, 1, 0, 0, 14, 0, time.UTC)

// emptyContent is what programs take for no settings, by the file's name or extension.
var emptyContent = map[string]string{
	".json":           "{}\n",
	"mcp-config.json": `{"mcpServers":{}}` + "\n",
	"lsp-config.json": `{"lspServers":{}}` + "\n",
}

// holdPlaces fills the missing read-only paths in the writable folders of policy. The
// last process to call release removes the placeholders, also those of one that was killed.
func holdPlaces(policy sandbox.Policy) (release func()) {
	var releases []func()
	for _, folder := range policy.Write {
		paths := slices.DeleteFunc(slices.Clone(policy.Read), func(path string) bool { return filepath.Dir(path) != folder })
		if policy.Kind == sandbox.Namespaces && len(paths) > 0 {
			releases = append(releases, holdPlacesIn(folder, paths))
		}
	}
	return func() {
		for _, release := range releases {
			release()
		}
	}
}

// holdPlacesIn ignores errors: where tewake cannot write, neither can the agent.
func holdPlacesIn(folder string, paths []string) (release func()) {
	_ = os.MkdirAll(folder, 0o700)
	lock, err := os.Open(folder)
	if err != nil {
		return func() {}
	}
	_ = syscall.Flock(int(lock.Fd()), syscall.LOCK_SH)
	for _, path := range paths {
		if createPlaceholder(path) == nil {
			_ = os.Chtimes(path, placeholderTime, placeholderTime)
		}
	}
	return func() {
		defer lock.Close() //nolint:errcheck // only a lock
		// To remove a path would take the mount on it away from another turn.
		if syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil {
			return
		}
		for _, path := range paths {
			if info, err := os.Lstat(path); err == nil && info.ModTime().Equal(placeholderTime) {
				_ = os.Remove(path)
			}
		}
		// A child that is being started shares the lock, so closing might not release it.
		_ = syscall.Flock(int(lock.Fd()), syscall.LOCK_UN)
	}
}

// createPlaceholder fails if path exists.
func createPlaceholder(path string) error {
	if filepath.Ext(path) == "" {
		return os.Mkdir(path, 0o700)
	}
	content, isKnown := emptyContent[filepath.Base(path)]
	if !isKnown {
		content = emptyContent[filepath.Ext(path)]
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // an empty file would serve too
	_, err = file.WriteString(content)
	return err
}
