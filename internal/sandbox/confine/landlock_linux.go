package confine

import (
	"errors"
	"io/fs"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// oldestLandlock is the version of Linux 6.2. Under an earlier one, any file could be truncated.
const oldestLandlock = 3

// The rights that Landlock is asked to govern. Listing a folder and running a
// program that can be read stay free.
const (
	reading       = unix.LANDLOCK_ACCESS_FS_READ_FILE
	writingFile   = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
	writingFolder = unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE | unix.LANDLOCK_ACCESS_FS_REFER |
		unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_SYM |
		unix.LANDLOCK_ACCESS_FS_MAKE_SOCK | unix.LANDLOCK_ACCESS_FS_MAKE_FIFO
	makingDevices = unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK
)

// applyLandlock leaves the process only what the rules allow. Rules add up here: none
// takes away what one for a folder above it gives.
func applyLandlock(rules []Rule) error {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return os.NewSyscallError("ask for Landlock", errno)
	}
	if version < oldestLandlock {
		return errors.New("this kernel's Landlock is older than that of Linux 6.2")
	}
	governed := unix.LandlockRulesetAttr{Handled_access_fs: reading | writingFile | writingFolder | makingDevices}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&governed)), unsafe.Sizeof(governed), 0)
	if errno != 0 {
		return os.NewSyscallError("create a Landlock ruleset", errno)
	}
	for _, rule := range rules {
		if err := allow(ruleset, rule); err != nil {
			return &fs.PathError{Op: "allow", Path: rule.Path, Err: err}
		}
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return os.NewSyscallError("apply a Landlock ruleset", errno)
	}
	return nil
}

func allow(ruleset uintptr, rule Rule) error {
	fd, err := unix.Open(rule.Path, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil // what is gone or out of reach needs no rule
	}
	defer unix.Close(fd) //nolint:errcheck // only a handle
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return nil
	}
	beneath := unix.LandlockPathBeneathAttr{Allowed_access: reading, Parent_fd: int32(fd)}
	if rule.Access == Writable {
		beneath.Allowed_access |= writingFile
		if stat.Mode&unix.S_IFMT == unix.S_IFDIR {
			beneath.Allowed_access |= writingFolder
		}
	}
	_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&beneath)), 0, 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}
