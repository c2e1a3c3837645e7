package designdoc

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/text"
)

// MaxBytes bounds a document.
const MaxBytes = 10 << 20

// Files is the text of documents, by their paths within the set's folder.
type Files map[string]string

// With returns f with others in place of, or beside, its own.
func (f Files) With(others Files) Files {
	all := Files{}
	maps.Copy(all, f)
	maps.Copy(all, others)
	return all
}

// Paths returns the files' paths in order.
func (f Files) Paths() []string { return slices.Sorted(maps.Keys(f)) }

// Any reports whether f has a design document, rather than only other Markdown.
func (f Files) Any() bool {
	return slices.ContainsFunc(f.Paths(), func(name string) bool { return OwnerOf(name) != "" && !commentary(name) })
}

// Load reads a set's folder: its Markdown files and its blackboard. A folder that
// does not exist is empty. shown is the folder's name for errors.
func Load(folder fs.FS, shown string) (Files, error) {
	files := Files{}
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == "." && (err == nil || errors.Is(err, fs.ErrNotExist)):
			return nil
		case err != nil:
			return err
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules": // such as an editor's lock files
			if entry.IsDir() {
				return fs.SkipDir
			}
		case strings.HasSuffix(name, ".md") || name == BlackboardFile:
			if info, err := fs.Stat(folder, name); err == nil && info.Mode().IsRegular() {
				files[name], err = Read(folder, name, shown+"/"+name)
				return err
			}
		}
		return nil
	})
	if _, explained := errors.AsType[*fault.Input](err); err != nil && !explained {
		err = fault.New("read %s: %v", shown, err).Remedy("Give a folder of design documents that you may read.")
	}
	return files, err
}

// Read returns the text of one document.
func Read(folder fs.FS, name, shown string) (string, error) {
	file, err := folder.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // only read
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return "", err
	}
	if len(data) > MaxBytes {
		return "", fault.New("%s is over the limit of 10 MiB for a document", shown).Remedy("Split it, or move it out of the folder.")
	}
	return text.Decode(shown, data)
}
