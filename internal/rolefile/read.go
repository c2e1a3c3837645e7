package rolefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/text"
)

const maxBytes = 256 << 10

// read returns a file with its paths and its body, and its front matter.
func read(root, path string) (File, header, error) {
	at, err := locate(root, path)
	if err != nil {
		return File{}, nil, err
	}
	// Even inside the project, a link must not send .env or .git/config to a model.
	if !strings.EqualFold(filepath.Ext(at.name), ".md") {
		return File{}, nil, fault.New("%s is neither a Markdown file nor a link to one", path).Remedy("Use a file whose name ends in .md.")
	}
	data, err := at.bytes()
	if err != nil {
		return File{}, nil, unreadable(path, err)
	}
	if len(data) > maxBytes {
		return File{}, nil, fault.New("%s is over the limit of %d KiB", path, maxBytes>>10).
			Remedy("Shorten it, and let it name the project's files that hold the rest.")
	}
	content, err := text.Decode(path, data)
	if err != nil {
		return File{}, nil, err
	}
	h, body, err := parse(path, content)
	if err != nil {
		return File{}, nil, err
	}
	if body == "" {
		return File{}, nil, fault.New("%s holds no instructions", path).Remedy("Write them below any front matter, or stop using the file.")
	}
	f := File{Path: path, Body: body}
	if at.inProject && at.name != path {
		f.Target = at.name
	}
	return f, h, nil
}

// location is where a path leads: to name within dir, through no link.
type location struct {
	dir, name string
	inProject bool // dir is the project's root
}

// locate follows links itself, since os.Root refuses an absolute one even if it
// stays inside, and does not say where one leads.
func locate(root, path string) (location, error) {
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return location{}, unreadable(path, err)
	}
	full := path
	if !filepath.IsAbs(path) {
		full = filepath.Join(root, path)
	}
	target, err := filepath.EvalSymlinks(full)
	if err != nil {
		return location{}, unreadable(path, err)
	}
	if name, err := filepath.Rel(root, target); err == nil && filepath.IsLocal(name) {
		return location{root, name, true}, nil
	}
	if !filepath.IsAbs(path) {
		return location{}, fault.New("%s leaves the project through a link, to %s", path, target).
			Remedy("Copy it into the project, or give its absolute path as roles.NAME.file in your own tewake.yaml.")
	}
	return location{dir: filepath.Dir(target), name: filepath.Base(target)}, nil
}

// bytes returns one byte more than the limit at most.
func (l location) bytes() ([]byte, error) {
	root, err := os.OpenRoot(l.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close() //nolint:errcheck // only read
	if info, err := root.Stat(l.name); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file") // opening a pipe would block
	}
	f, err := root.Open(l.name)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	return io.ReadAll(io.LimitReader(f, maxBytes+1))
}

func unreadable(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fault.New("%s does not exist, or is a link to nothing", path).Remedy("Create the file or mend the path. A relative path starts at the project's root.")
	}
	return fault.New("%s cannot be read: %v", path, cause(err)).Remedy("Make it a readable Markdown file.")
}

// cause leaves out the path, which messages give as the user wrote it.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
