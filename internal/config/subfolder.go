package config

import (
	"os"
	"path/filepath"

	"github.com/tewake/tewake/internal/fault"
)

// RefuseInSubfolder returns a *fault.Input if there is a tewake.yaml in dir, or
// in a folder between dir and projectRoot. Whoever stands there expects that file
// to hold, but only the one in projectRoot is read. Reading it instead would be no
// better, since a run works on the whole repository and the file's commands and
// paths were written for one folder.
func RefuseInSubfolder(projectRoot, dir string) error {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return err
	}
	folder, err := filepath.Rel(projectRoot, resolved)
	if err != nil {
		return err
	}
	for ; folder != "." && filepath.IsLocal(folder); folder = filepath.Dir(folder) {
		name := filepath.Join(folder, FileName)
		if _, err := os.Lstat(filepath.Join(projectRoot, name)); err != nil {
			continue
		}
		return fault.New("%s is not read: tewake works on the whole repository, and reads only %s", name, filepath.Join(projectRoot, FileName)).
			Remedy("Move its settings there, with `dir: %s` on each check and its paths written from the top folder. "+
				"To go on without it, run tewake in %s.", folder, projectRoot)
	}
	return nil
}
