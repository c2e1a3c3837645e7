package workspace

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tewake/tewake/internal/toolchain"
)

// IgnoredFile is a file that a Snapshot leaves out because git ignores it. A
// folder of the origin toolchain.Installed is one entry, and is not entered.
type IgnoredFile struct {
	Path string
	// Top is the outermost folder around it that holds only ignored files, or Path itself.
	Top    string
	Origin toolchain.Origin
}

// IgnoredFiles returns the ignored files, without those that Copy brought.
func (w *Workspace) IgnoredFiles(ctx context.Context) ([]IgnoredFile, error) {
	if !w.Holds(w.held.first()) {
		return nil, ErrGone
	}
	tops, err := w.ignoredTops(ctx)
	if mendable(ctx, err) {
		unlockAll(w.Dir)
		if err = removeAll(w.indexFile); err == nil {
			tops, err = w.ignoredTops(ctx)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("list the ignored files of workspace %s: %w", w.Name, err)
	}
	files := os.DirFS(w.Dir)
	origins := map[string]toolchain.Origin{}
	originOf := func(folder string) toolchain.Origin {
		if _, known := origins[folder]; !known {
			origins[folder] = toolchain.OriginOf(files, folder)
		}
		return origins[folder]
	}
	// Git may list a folder and then what is in it, too.
	seen := map[string]bool{}
	for _, name := range w.copied.read() {
		seen[name] = true
	}
	var found []IgnoredFile
	for _, top := range tops {
		// Unlike fs.WalkDir, this follows no link at the top. What cannot be read is passed over.
		_ = filepath.WalkDir(filepath.Join(w.Dir, top), func(full string, entry fs.DirEntry, err error) error {
			name := full[len(w.Dir)+1:]
			if err != nil || seen[name] {
				return nil
			}
			if entry.Type().IsRegular() {
				seen[name] = true
				found = append(found, IgnoredFile{Path: name, Top: top, Origin: originOf(path.Dir(name))})
			} else if entry.IsDir() && originOf(name) == toolchain.Installed {
				found = append(found, IgnoredFile{Path: name, Top: top, Origin: toolchain.Installed})
				return fs.SkipDir
			}
			return nil
		})
	}
	return found, nil
}

func (w *Workspace) ignoredTops(ctx context.Context) ([]string, error) {
	if err := w.prepareIndex(ctx, w.held.first()); err != nil {
		return nil, err
	}
	return w.index.Ignored(ctx)
}

// StartBytes is the most that ReadStart returns.
const StartBytes = 1 << 20

// ReadStart returns the start of one of IgnoredFiles, or what it can read of that.
// It follows no link.
func (w *Workspace) ReadStart(name string) []byte {
	if !w.isPlainFile(name) {
		return nil
	}
	file, err := os.Open(filepath.Join(w.Dir, name))
	if err != nil {
		return nil
	}
	defer file.Close() //nolint:errcheck // only read
	content, _ := io.ReadAll(io.LimitReader(file, StartBytes))
	return content
}

// Include makes snapshots take these files although git ignores them, until the
// next Checkout.
func (w *Workspace) Include(names []string) error {
	if len(names) == 0 {
		return nil
	}
	return w.included.add(names...)
}

// includedFiles returns those of Include's files that are still there.
func (w *Workspace) includedFiles() []string {
	return slices.DeleteFunc(w.included.read(), func(name string) bool { return !w.isPlainFile(name) })
}

func (w *Workspace) isPlainFile(name string) bool {
	info, err := os.Lstat(filepath.Join(w.Dir, name))
	return err == nil && info.Mode().IsRegular() && w.direct(name)
}

// MarkStart notes, for any process, that the workspace is ready and somebody's
// work in it begins.
func (w *Workspace) MarkStart() error { return w.started.set("") }

// WrittenSinceStart returns a test of whether a file, named from Dir, was made,
// changed or moved after MarkStart.
func (w *Workspace) WrittenSinceStart() func(name string) bool {
	start, marked := changeTime(string(w.started))
	return func(name string) bool {
		changed, exists := changeTime(filepath.Join(w.Dir, name))
		return marked && exists && !changed.Before(start)
	}
}

// changeTime returns the time of a file's last change. Unlike the time of
// modification, it is not carried over by `mv` or `cp -p`.
func changeTime(file string) (changed time.Time, exists bool) {
	var stat unix.Stat_t
	if err := unix.Lstat(file, &stat); err != nil {
		return time.Time{}, false
	}
	return time.Unix(stat.Ctim.Unix()), true
}
