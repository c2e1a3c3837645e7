package ports

import (
	"bufio"
	"os"
	"strconv"
	"strings"
)

// Listener is a TCP socket that listens.
type Listener struct {
	Inode uint64
	Port  uint16
}

// Listeners returns all of this machine's.
func Listeners() []Listener {
	return append(listenersIn("/proc/net/tcp"), listenersIn("/proc/net/tcp6")...)
}

func listenersIn(table string) []Listener {
	const addressColumn, stateColumn, inodeColumn = 1, 3, 9
	const listening = "0A"
	file, err := os.Open(table)
	if err != nil {
		return nil // a kernel may lack IPv6
	}
	defer file.Close() //nolint:errcheck // only read
	var listeners []Listener
	lines := bufio.NewScanner(file)
	lines.Scan() // the heading
	for lines.Scan() {
		columns := strings.Fields(lines.Text())
		if len(columns) <= inodeColumn || columns[stateColumn] != listening {
			break // those that listen come first
		}
		_, hex, _ := strings.Cut(columns[addressColumn], ":")
		port, _ := strconv.ParseUint(hex, 16, 16)
		inode, _ := strconv.ParseUint(columns[inodeColumn], 10, 64)
		listeners = append(listeners, Listener{Inode: inode, Port: uint16(port)})
	}
	return listeners
}
