package confine

import (
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// architectures holds the kernel's numbers for those in which the filter works.
var architectures = map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}

// filterPorts makes the calls that name a port wait for tewake, and sends tewake the
// listener on which they arrive. Where the system has no such filter, it does nothing.
func filterPorts() error {
	const (
		load    = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
		ifEqual = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K // Jt and Jf count the instructions to skip
		decide  = unix.BPF_RET | unix.BPF_K

		callNumber, callArchitecture = 0, 4 // offsets in the kernel's description of a call
	)
	instructions := []unix.SockFilter{
		{Code: load, K: callArchitecture},
		{Code: ifEqual, K: architectures[runtime.GOARCH], Jf: 4},
		{Code: load, K: callNumber},
		{Code: ifEqual, K: unix.SYS_BIND, Jt: 3},
		{Code: ifEqual, K: unix.SYS_CONNECT, Jt: 2},
		{Code: ifEqual, K: unix.SYS_GETSOCKNAME, Jt: 1},
		{Code: decide, K: unix.SECCOMP_RET_ALLOW},
		{Code: decide, K: unix.SECCOMP_RET_USER_NOTIF},
	}
	program := unix.SockFprog{Len: uint16(len(instructions)), Filter: &instructions[0]}
	// A call that tewake has taken must not be interrupted, or it would be made twice.
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return nil
	}
	return os.NewSyscallError("hand over the port filter", unix.Sendmsg(ReportFD, []byte{0}, unix.UnixRights(int(listener)), nil, 0))
}
