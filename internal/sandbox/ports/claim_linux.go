package ports

import (
	"strconv"

	"golang.org/x/sys/unix"
)

// A claim is an abstract Unix socket that is named after the port. Taking the name is
// atomic among all tewake processes of the machine, and it is freed when its holder dies.

func claimName(port uint16) *unix.SockaddrUnix {
	return &unix.SockaddrUnix{Name: "@tewake/port/" + strconv.Itoa(int(port))}
}

// Claim returns the descriptor that holds the claim to a port until it is closed. The
// error is unix.EADDRINUSE if the port is claimed already.
func Claim(port uint16) (int, error) {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	if err := unix.Bind(fd, claimName(port)); err != nil {
		_ = unix.Close(fd)
		return 0, err
	}
	return fd, nil
}

func isClaimed(port uint16) bool {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd) //nolint:errcheck // nothing was sent
	return unix.Connect(fd, claimName(port)) == nil
}
