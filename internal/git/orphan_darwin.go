package git

import "syscall"

// endWithParent has no means on macOS.
func endWithParent(*syscall.SysProcAttr) {}
