// Package port finds loopback ports for servers that must be told theirs.
package port

import (
	"errors"
	"net"
)

// Reserve returns an address that a server can listen on, as often as it is started,
// and that the system gives to nobody else until release. A port that was merely
// closed could go to another test before its server has it.
func Reserve() (address string, release func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	defer listener.Close() //nolint:errcheck // nothing was written
	address = listener.Addr().String()
	caller, err := net.Dial("tcp", address)
	if err != nil {
		return "", nil, err
	}
	// The accepted end holds the port. Go's listeners ask to share a port with such ends.
	holder, err := listener.Accept()
	if err != nil {
		return "", nil, errors.Join(err, caller.Close())
	}
	return address, func() { _, _ = caller.Close(), holder.Close() }, nil
}
