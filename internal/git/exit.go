package git

import (
	"cmp"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"syscall"
)

const (
	maxStderr = 2 << 10
	// fullBelow is the free space, in bytes, under which a disk counts as full.
	fullBelow = 256 << 10
)

// exitError is a run of git that ended in failure.
type exitError struct {
	exit   *exec.ExitError
	stderr string
	full   bool
}

// newExitError describes a failure of a command that may have written in dirs.
func newExitError(exit *exec.ExitError, stderr string, dirs ...string) *exitError {
	says := func(text string) bool { return strings.Contains(stderr, text) }
	// Git gives no cause when it cannot write a checked-out file or a ref.
	full := slices.ContainsFunc([]string{"No space left on device", "Out of diskspace", "quota exceeded"}, says) ||
		says("write") && slices.ContainsFunc(dirs, DiskFull)
	if extra := len(stderr) - maxStderr; extra > 0 {
		stderr = "..." + strings.ToValidUTF8(stderr[extra:], "")
	}
	return &exitError{exit: exit, stderr: strings.TrimSpace(stderr), full: full}
}

func (e *exitError) Error() string { return cmp.Or(e.stderr, e.exit.Error()) }

// Is makes a failure on a full disk match syscall.ENOSPC.
func (e *exitError) Is(target error) bool { return e.full && target == syscall.ENOSPC }

// DiskFull reports whether the disk that dir is on has next to no room. Some
// filesystems report no size at all.
func DiskFull(dir string) bool {
	var stat syscall.Statfs_t
	return syscall.Statfs(dir, &stat) == nil && stat.Blocks > 0 && stat.Bavail*uint64(stat.Bsize) < fullBelow
}

// saidNo reports whether err is exit status 1, by which several commands
// answer "no" or "none".
func saidNo(err error) bool {
	failure, ok := errors.AsType[*exitError](err)
	return ok && failure.exit.ExitCode() == 1 && !failure.full
}
