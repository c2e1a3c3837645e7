package main

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	load    = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
	ifEqual = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K // Jf counts the instructions to skip otherwise
	ifAny   = unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K
	decide  = unix.BPF_RET | unix.BPF_K

	callNumber, firstArgument = 0, 16 // offsets in the kernel's description of a call
)

func refuse(means []string) error {
	var filter []unix.SockFilter
	for _, name := range means {
		switch name {
		case "namespaces":
			filter = append(filter, missing(unix.SYS_CLONE3)...)
			filter = append(filter, noUserNamespace(unix.SYS_CLONE)...)
			filter = append(filter, noUserNamespace(unix.SYS_UNSHARE)...)
		case "mounts": // which leaves a browser the namespaces for its own sandbox
			filter = append(filter, missing(unix.SYS_MOUNT_SETATTR)...)
		case "landlock":
			filter = append(filter, missing(unix.SYS_LANDLOCK_CREATE_RULESET)...)
		case "filter":
			filter = append(filter, missing(unix.SYS_SECCOMP)...)
		default:
			return fmt.Errorf("%q is no means of confinement", name)
		}
	}
	filter = append(filter, unix.SockFilter{Code: decide, K: unix.SECCOMP_RET_ALLOW})
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	if _, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return errno
	}
	return nil
}

func missing(call uint32) []unix.SockFilter {
	return []unix.SockFilter{
		{Code: load, K: callNumber},
		{Code: ifEqual, K: call, Jf: 1},
		{Code: decide, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
	}
}

func noUserNamespace(call uint32) []unix.SockFilter {
	return []unix.SockFilter{
		{Code: load, K: callNumber},
		{Code: ifEqual, K: call, Jf: 3},
		{Code: load, K: firstArgument},
		{Code: ifAny, K: unix.CLONE_NEWUSER, Jf: 1},
		{Code: decide, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
	}
}
