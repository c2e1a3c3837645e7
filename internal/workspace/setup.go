package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// SetupStamp returns what SetSetupStamp last stored. It returns "" if the
// workspace was built again since, or has lost one of the untracked top-level
// folders that it had then, as node_modules is lost to `git clean -x`.
func (w *Workspace) SetupStamp() string {
	entries := w.setup.read()
	if len(entries) == 0 || !exists(w.Dir) {
		return ""
	}
	if slices.ContainsFunc(entries[1:], func(name string) bool { return !exists(filepath.Join(w.Dir, name)) }) {
		return ""
	}
	stamp, _ := strconv.Unquote(entries[0]) // "" if the note is damaged
	return stamp
}

// SetSetupStamp records, across processes, which setup has run here. Store ""
// before running one, so that an interrupted setup counts for nothing.
func (w *Workspace) SetSetupStamp(stamp string) error {
	if err := w.setSetupStamp(stamp); err != nil {
		return fmt.Errorf("record the setup of workspace %s: %w", w.Name, err)
	}
	return nil
}

func (w *Workspace) setSetupStamp(stamp string) error {
	if err := w.setup.remove(); err != nil {
		return err
	}
	if stamp == "" {
		return w.kept.remove()
	}
	commit := w.held.first()
	if commit == "" {
		return ErrGone
	}
	layout, err := w.repo.Layout(context.Background(), commit)
	if err != nil {
		return err
	}
	top, err := os.ReadDir(w.Dir)
	if err != nil {
		return err
	}
	entries, copied := []string{strconv.Quote(stamp)}, w.copied.read()
	for _, e := range top {
		holdsCopy := slices.ContainsFunc(copied, func(name string) bool { return strings.HasPrefix(name, e.Name()+"/") })
		if e.IsDir() && e.Name() != ".git" && !layout.Has(e.Name()) && !holdsCopy {
			entries = append(entries, e.Name())
		}
	}
	return w.setup.add(entries...)
}
