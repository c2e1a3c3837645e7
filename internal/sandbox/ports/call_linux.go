package ports

import (
	"bytes"
	"encoding/binary"
	"os"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// call is a system call that waits for an answer. It has the layout of the kernel's
// seccomp_notif. Each call that is filtered takes a socket, an address and its size.
type call struct {
	id     uint64
	thread uint32
	_      uint32
	number int32
	_      uint32
	_      uint64

	socket, address, size uint64
	_                     [3]uint64
}

// answer has the layout of the kernel's seccomp_notif_resp.
type answer struct {
	id    uint64
	_     int64
	error int32
	flags uint32
}

// proceed has the kernel carry the call out as it was made.
var proceed = answer{flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}

// result ends the call with errno, which is zero for success.
func result(errno unix.Errno) answer { return answer{error: -int32(errno)} }

// receive returns the next call that waits on listener.
func receive(listener int) (c call, ok bool) {
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&c)))
	return c, errno == 0
}

// send answers c, unless its process was killed meanwhile.
func (c call) send(listener int, a answer) {
	a.id = c.id
	for errno := unix.EINTR; errno == unix.EINTR; {
		_, _, errno = unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&a)))
	}
}

// readAddress returns the address of a bind or a connect, if it is one of the internet.
func (c call) readAddress() (address, bool) {
	a := make(address, min(uint32(c.size), unix.SizeofSockaddrInet6))
	ok := c.copyMemory(unix.ProcessVMReadv, c.address, a)
	return a, ok && a.isInternet()
}

// writeAddress returns a to the caller of getsockname.
func (c call) writeAddress(a address) bool {
	size := make([]byte, 4)
	if !c.copyMemory(unix.ProcessVMReadv, c.size, size) {
		return false
	}
	room := int(binary.NativeEndian.Uint32(size))
	binary.NativeEndian.PutUint32(size, uint32(len(a)))
	return c.copyMemory(unix.ProcessVMWritev, c.address, a[:min(len(a), room)]) && c.copyMemory(unix.ProcessVMWritev, c.size, size)
}

// copyMemory copies between data and the caller's memory, in the direction of transfer.
func (c call) copyMemory(transfer func(int, []unix.Iovec, []unix.RemoteIovec, uint) (int, error), pointer uint64, data []byte) bool {
	if len(data) == 0 {
		return false
	}
	local := unix.Iovec{Base: &data[0]}
	local.SetLen(len(data))
	n, err := transfer(int(c.thread), []unix.Iovec{local}, []unix.RemoteIovec{{Base: uintptr(pointer), Len: len(data)}}, 0)
	return err == nil && n == len(data)
}

// withSocket calls f with the caller's socket if that is one for TCP. Any other call proceeds.
func (c call) withSocket(f func(socket int) answer) answer {
	process, err := unix.PidfdOpen(c.processID(), 0)
	if err != nil {
		return proceed
	}
	defer unix.Close(process) //nolint:errcheck // only a handle
	socket, err := unix.PidfdGetfd(process, int(int32(c.socket)), 0)
	if err != nil {
		return proceed
	}
	defer unix.Close(socket) //nolint:errcheck // the caller's own stays open
	protocol, err := unix.GetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_PROTOCOL)
	if err != nil || protocol != unix.IPPROTO_TCP && protocol != unix.IPPROTO_MPTCP {
		return proceed
	}
	return f(socket)
}

// processID returns the process of the calling thread, or zero if it is gone.
func (c call) processID() int {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(int(c.thread)) + "/status")
	_, rest, _ := bytes.Cut(status, []byte("\nTgid:\t"))
	number, _, _ := bytes.Cut(rest, []byte("\n"))
	id, _ := strconv.Atoi(string(number))
	return id
}
