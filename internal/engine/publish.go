package engine

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
)

// How files pass between a run and the user. A name is absolute, or relative to
// the user's checkout.

// maxDocument bounds what Import and Publish read.
const maxDocument = 10 << 20

// Publish writes a file for the user, and returns its name. It replaces only
// what tewake itself wrote there, unedited, for this run or one that is through
// with it. Otherwise it writes beside that file. what is the file's part in the run.
func (s *Scope) Publish(what, name, content string) string {
	x := s.x
	return step(s, journal.Step{Key: s.stepKey("publish-" + what), Input: text.Digest(content), Kind: journal.PublishStep}, func(*pending) string {
		ext := filepath.Ext(name)
		stem := fmt.Sprintf("%s-%04d", strings.TrimSuffix(name, ext), x.Run.Number)
		target := name
		for n := 1; !s.mayReplace(target, content); n++ {
			if target = stem + ext; n > 1 {
				target = fmt.Sprintf("%s-%d%s", stem, n, ext)
			}
		}
		if err := writeWhole(x.userPath(target), content); err != nil {
			s.must(fmt.Errorf("write %s: %w", target, err))
		}
		if target != name {
			x.show(s.key, journal.Warn, fmt.Sprintf("%s is not this run's to replace; wrote %s", name, target))
		}
		return target
	})
}

func (s *Scope) mayReplace(name, content string) bool {
	path := s.x.userPath(name)
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return true
	}
	if s.must(err); !info.Mode().IsRegular() {
		return false
	}
	present, err := readDocument(path)
	if err != nil {
		return false
	}
	owners, err := s.x.Run.Publishers(name, text.Digest(string(present)))
	s.must(err)
	if owners.Others {
		return false
	}
	return owners.Any || string(present) == content // the latter after a crash right after writing
}

// writeWhole leaves the old file or the new one, whenever it is cut short.
func writeWhole(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".tewake-*")
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	_, err = temp.WriteString(content)
	if err = errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name()) // err says what matters
	}
	return err
}

// Imported is a file of the user's as it was at one moment.
type Imported struct {
	Text    string `json:"text,omitempty"`
	Missing bool   `json:"missing,omitempty"`
	Problem string `json:"problem,omitempty"` // why there is no text, for the user
}

// Import reads a file of the user's into the journal.
func (s *Scope) Import(name string) Imported {
	return step(s, journal.Step{Key: s.stepKey("import"), Input: name, Kind: journal.ImportStep}, func(*pending) Imported { return s.x.read(name) })
}

func (x *execution) read(name string) Imported {
	var content string
	data, err := readDocument(x.userPath(name))
	if err == nil {
		content, err = text.Decode(name, data)
	}
	if err != nil {
		return Imported{Missing: errors.Is(err, fs.ErrNotExist), Problem: fault.Explain(err)}
	}
	return Imported{Text: x.Masker.String(content)}
}

// Amend changes a file of the user's from seen to content. What they have edited
// since it was seen is merged in, and the file keeps its line ends. Amend reports
// false, and writes nothing, if their edits conflict or the file cannot be read.
func (s *Scope) Amend(name, seen, content string) bool {
	x := s.x
	return step(s, journal.Step{Key: s.stepKey("amend"), Input: text.Digest(content), Kind: journal.GitStep}, func(*pending) bool {
		path := x.userPath(name)
		data, err := readDocument(path)
		if errors.Is(err, fs.ErrNotExist) {
			s.must(writeWhole(path, content))
			return true
		}
		present, notText := text.Decode(name, data)
		if err != nil || notText != nil {
			return false
		}
		merged, ok, err := x.Repo.MergeText(x.ctx, seen, present, content)
		if s.must(err); ok && merged != present {
			path, err = filepath.EvalSymlinks(path)
			s.must(err)
			s.must(writeWhole(path, text.EncodeLike(data, merged)))
		}
		return ok
	})
}

func readDocument(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // only read
	data, err := io.ReadAll(io.LimitReader(file, maxDocument+1))
	if len(data) > maxDocument {
		return nil, fmt.Errorf("%s is over the limit of 10 MiB for a document", path)
	}
	return data, err
}

func (x *execution) userPath(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(x.Repo.Root, name)
}
