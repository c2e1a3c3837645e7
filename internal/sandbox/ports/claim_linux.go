package ports

import (
	"fmt"
	"slices"

	"golang.org/x/sys/unix"
)

// A claim is the name of an abstract Unix socket. Taking it is atomic among all tewake
// processes of the machine, and it is freed when its holder dies.
type claim string

func claimToPort(port uint16) claim    { return claim(fmt.Sprintf("@tewake/port/%d", port)) }
func claimToSocket(inode uint64) claim { return claim(fmt.Sprintf("@tewake/socket/%d", inode)) }

// Claim takes a port as a sandbox would, until the descriptor that it returns is closed.
func Claim(port uint16) (int, error) { return claimToPort(port).take() }

// take returns the descriptor that holds the claim. The error is unix.EADDRINUSE if it is taken.
func (c claim) take() (int, error) {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	if err := unix.Bind(fd, &unix.SockaddrUnix{Name: string(c)}); err != nil {
		_ = unix.Close(fd)
		return 0, err
	}
	return fd, nil
}

func (c claim) isTaken() bool {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd) //nolint:errcheck // nothing was sent
	return unix.Connect(fd, &unix.SockaddrUnix{Name: string(c)}) == nil
}

// belongsToSandbox reports whether a connection to a port could only reach a sandbox
// that has claimed it. A claim outlasts its server, and the port may have passed to another.
func belongsToSandbox(port uint16) bool {
	isUnclaimedServer := func(l Listener) bool { return l.Port == port && !claimToSocket(l.Inode).isTaken() }
	return claimToPort(port).isTaken() && !slices.ContainsFunc(Listeners(), isUnclaimedServer)
}
