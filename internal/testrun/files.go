package testrun

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/text"
)

// maxFileBytes is the size above which a file is no script or manifest.
const maxFileBytes = 1 << 20

// readText returns the text of a small regular file, and "" for anything else.
func readText(files fs.FS, name string) string {
	info, err := fs.Stat(files, name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return ""
	}
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return ""
	}
	content, err := text.Decode(name, data)
	if err != nil {
		return ""
	}
	return content
}

func exists(files fs.FS, name string) bool {
	_, err := fs.Stat(files, name)
	return err == nil
}

// getenv returns the value that a process would see: the last.
func getenv(env []string, name string) string {
	for _, pair := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

// setenv returns a copy of env in which name has that value.
func setenv(env []string, name, value string) []string {
	others := slices.DeleteFunc(slices.Clone(env), func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
	return append(others, name+"="+value)
}

// appendenv returns a copy of env in which the list in name ends with item.
func appendenv(env []string, name, separator, item string) []string {
	if old := getenv(env, name); old != "" {
		item = old + separator + item
	}
	return setenv(env, name, item)
}
