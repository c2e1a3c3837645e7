package ports

import (
	"encoding/binary"
	"net"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// address is an IPv4 or IPv6 socket address, in the kernel's layout.
type address []byte

func (a address) family() uint16 { return binary.NativeEndian.Uint16(a) }

func (a address) isInternet() bool {
	const inet6WithoutScope = 24
	return len(a) >= unix.SizeofSockaddrInet4 && a.family() == unix.AF_INET || len(a) >= inet6WithoutScope && a.family() == unix.AF_INET6
}

func (a address) port() uint16 { return binary.BigEndian.Uint16(a[2:]) }

func (a address) withPort(port uint16) address {
	changed := slices.Clone(a)
	binary.BigEndian.PutUint16(changed[2:], port)
	return changed
}

func (a address) isThisMachine() bool {
	ip := net.IP(a[4:8])
	if a.family() == unix.AF_INET6 {
		ip = net.IP(a[8:24])
	}
	if ip.IsLoopback() || ip.IsUnspecified() {
		return true
	}
	own, _ := net.InterfaceAddrs() // without the list, the address counts as another machine's
	return slices.ContainsFunc(own, func(addr net.Addr) bool {
		network, ok := addr.(*net.IPNet)
		return ok && network.IP.Equal(ip)
	})
}

func bind(socket int, a address) unix.Errno {
	_, _, errno := unix.Syscall(unix.SYS_BIND, uintptr(socket), uintptr(unsafe.Pointer(&a[0])), uintptr(len(a)))
	return errno
}

func connect(socket int, a address) unix.Errno {
	_, _, errno := unix.Syscall(unix.SYS_CONNECT, uintptr(socket), uintptr(unsafe.Pointer(&a[0])), uintptr(len(a)))
	return errno
}

// addressOf returns the address to which a TCP socket is bound.
func addressOf(socket int) address {
	a := make(address, unix.SizeofSockaddrInet6)
	size := uint32(len(a))
	// It cannot fail for a socket that is open.
	_, _, _ = unix.Syscall(unix.SYS_GETSOCKNAME, uintptr(socket), uintptr(unsafe.Pointer(&a[0])), uintptr(unsafe.Pointer(&size)))
	return a[:size]
}
