package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/tewake/tewake/internal/sandbox"
)

// Temp is a workspace's temporary folders. They lie in the system's own, since the path
// of a socket must be short, and are empty after each Checkout.
type Temp struct {
	Own    string // for TMPDIR
	System string // to stand in for /tmp
}

func tempIn(folder string) Temp {
	return Temp{Own: filepath.Join(folder, "own"), System: filepath.Join(folder, "system")}
}

// Temp returns the workspace's temporary folders, and makes them if they are missing.
func (w *Workspace) Temp() (Temp, error) {
	folder := w.tempFolder()
	var err error
	if folder == "" {
		if folder, err = sandbox.MakeTemp("tewake-"); err == nil {
			err = w.temp.set(folder)
		}
	}
	temp := tempIn(folder)
	if err == nil {
		err = errors.Join(os.MkdirAll(temp.Own, 0o700), os.MkdirAll(temp.System, 0o700))
	}
	if err == nil { // as /tmp is, for a server that root starts as another user
		err = os.Chmod(temp.System, os.ModeSticky|0o777)
	}
	if err != nil {
		return Temp{}, fmt.Errorf("make a temporary folder for workspace %s: %w", w.Name, err)
	}
	return temp, nil
}

// tempFolder returns the folder that holds the Temp, or "". After a restart of the
// machine, its name may have passed to another user.
func (w *Workspace) tempFolder() string {
	folder := w.temp.first()
	var stat syscall.Stat_t
	if syscall.Lstat(folder, &stat) != nil || stat.Mode&syscall.S_IFMT != syscall.S_IFDIR || int(stat.Uid) != os.Geteuid() {
		return ""
	}
	return folder
}

func (w *Workspace) emptyTemp() error {
	folder := w.tempFolder()
	if folder == "" {
		return nil
	}
	temp := tempIn(folder)
	err := emptyFolder(temp.Own)
	entries, _ := os.ReadDir(temp.System) // Temp makes it if it is missing
	for _, entry := range entries {
		// The sandbox would only have to make that one again, to mount Own on it.
		if entry.Name() != filepath.Base(folder) {
			err = errors.Join(err, removeAll(filepath.Join(temp.System, entry.Name())))
		}
	}
	return err
}

func (w *Workspace) removeTemp() error {
	if folder := w.tempFolder(); folder != "" {
		return removeAll(folder)
	}
	return nil
}
