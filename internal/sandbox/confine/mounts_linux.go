package confine

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"

	"golang.org/x/sys/unix"
)

// changeMounts makes every mount read-only, and lays the rules over that.
func changeMounts(rules []Rule) error {
	dir, err := unix.Getwd()
	if err != nil {
		return os.NewSyscallError("getcwd", err)
	}
	// Mounts that are made outside later would arrive writable.
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return &fs.PathError{Op: "detach the mounts of", Path: "/", Err: err}
	}
	// All copies are taken first, while their sources are still in sight and writable.
	var mounts []mount
	for _, rule := range rules {
		m, err := newMount(rule)
		if errors.Is(err, fs.ErrNotExist) {
			continue // it was deleted a moment ago
		}
		if err != nil {
			return &fs.PathError{Op: "prepare a mount for", Path: rule.Path, Err: err}
		}
		mounts = append(mounts, m)
	}
	if err := makeReadOnly(unix.AT_FDCWD, "/", unix.AT_RECURSIVE); err != nil {
		return &fs.PathError{Op: "make read-only", Path: "/", Err: err}
	}
	for _, m := range mounts {
		if err := m.attach(); err != nil {
			return &fs.PathError{Op: "mount", Path: m.Path, Err: err}
		}
	}
	// The stand-ins for hidden folders had to stay writable for the mounts inside them.
	for _, m := range mounts {
		if m.Access != Hidden {
			continue
		}
		if err := makeReadOnly(m.fd, "", unix.AT_EMPTY_PATH); err != nil {
			return &fs.PathError{Op: "make read-only", Path: m.Path, Err: err}
		}
	}
	// The working directory still lies on the mount that has been covered.
	return os.Chdir(dir)
}

// mount is what will appear at a rule's path.
type mount struct {
	Rule
	fd       int
	isFolder bool
}

func newMount(rule Rule) (mount, error) {
	source := cmp.Or(rule.Source, rule.Path)
	info, err := os.Stat(source)
	if err != nil {
		return mount{}, err
	}
	m := mount{Rule: rule, isFolder: info.IsDir()}
	switch {
	case rule.Access == Hidden && m.isFolder:
		m.fd, err = emptyFolder()
	case rule.Access == Hidden:
		// A device on a mount without devices is a file that not even root can open.
		m.fd, err = copyMounts(os.DevNull, unix.MOUNT_ATTR_NODEV)
	case rule.Access == ReadOnly:
		m.fd, err = copyMounts(source, unix.MOUNT_ATTR_RDONLY)
	default:
		m.fd, err = copyMounts(source, 0)
	}
	return m, err
}

// copyMounts returns a mount of source and all below it, with further attributes.
func copyMounts(source string, attributes uint64) (int, error) {
	fd, err := unix.OpenTree(unix.AT_FDCWD, source, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE)
	if err != nil || attributes == 0 {
		return fd, err
	}
	return fd, unix.MountSetattr(fd, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: attributes})
}

// emptyFolder returns a mount of a folder that can be passed through and not listed.
func emptyFolder() (int, error) {
	system, err := unix.Fsopen("tmpfs", unix.FSOPEN_CLOEXEC)
	if err != nil {
		return 0, err
	}
	if err := unix.FsconfigSetString(system, "mode", "0311"); err != nil {
		return 0, err
	}
	if err := unix.FsconfigCreate(system); err != nil {
		return 0, err
	}
	return unix.Fsmount(system, unix.FSMOUNT_CLOEXEC, 0)
}

// attach puts m in its place. It makes that place if an earlier mount has covered it.
func (m mount) attach() error {
	if _, err := os.Lstat(m.Path); errors.Is(err, fs.ErrNotExist) {
		if err := m.makePlace(); err != nil {
			return err
		}
	}
	return unix.MoveMount(m.fd, "", unix.AT_FDCWD, m.Path, unix.MOVE_MOUNT_F_EMPTY_PATH)
}

func (m mount) makePlace() error {
	if m.isFolder {
		return os.MkdirAll(m.Path, 0o755)
	}
	if err := os.MkdirAll(path.Dir(m.Path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(m.Path, nil, 0o600)
}

func makeReadOnly(fd int, name string, flags uint) error {
	return unix.MountSetattr(fd, name, flags, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
}
