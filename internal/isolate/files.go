package isolate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tewake/tewake/internal/text"
)

// A file is one that an environment refers to.
type file struct {
	name    string
	content string
	mode    fs.FileMode
}

// writeFiles makes dir hold files. One that is right already is left alone, since
// another process of the workspace may be reading it.
func writeFiles(dir string, files []file) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir) // which no link of an agent's can leave
	if err != nil {
		return err
	}
	for _, f := range files {
		current, missing := root.ReadFile(f.name)
		if missing == nil && string(current) == f.content {
			continue
		}
		err = errors.Join(err, root.MkdirAll(filepath.Dir(f.name), 0o755), root.WriteFile(f.name, []byte(f.content), f.mode))
	}
	return errors.Join(err, root.Close())
}

// digestOf returns a short name for the content of a map.
func digestOf(m map[string]string) string { return text.Digest(fmt.Sprint(m))[:12] }
