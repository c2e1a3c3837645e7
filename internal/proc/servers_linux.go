package proc

import (
	"bufio"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// PortsPeriod is the time between two looks at ports.
const PortsPeriod = 250 * time.Millisecond

// portsOf returns the TCP ports on which some processes listen.
func portsOf(pids []int) []int {
	sockets := map[string]bool{} // the targets of their descriptors' links
	for _, pid := range pids {
		descriptors, _ := filepath.Glob("/proc/" + strconv.Itoa(pid) + "/fd/*") // the pattern is sound
		for _, descriptor := range descriptors {
			if target, _ := os.Readlink(descriptor); strings.HasPrefix(target, "socket:") {
				sockets[target] = true
			}
		}
	}
	if len(sockets) == 0 {
		return nil
	}
	var ports []int
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		for inode, port := range listeningIn(table) {
			if sockets["socket:["+inode+"]"] {
				ports = append(ports, port)
			}
		}
	}
	return ports
}

// listeningIn returns the ports of the listening sockets in one of the kernel's tables, by inode.
func listeningIn(table string) map[string]int {
	const localAddress, state, inode = 1, 3, 9 // columns
	const listening = "0A"
	file, err := os.Open(table)
	if err != nil {
		return nil // a kernel may lack IPv6
	}
	defer file.Close() //nolint:errcheck // only read
	ports := map[string]int{}
	lines := bufio.NewScanner(file)
	lines.Scan() // the heading
	for lines.Scan() {
		columns := strings.Fields(lines.Text())
		if len(columns) <= inode || columns[state] != listening {
			break // those that listen come first
		}
		_, hex, _ := strings.Cut(columns[localAddress], ":")
		port, _ := strconv.ParseUint(hex, 16, 16)
		ports[columns[inode]] = int(port)
	}
	return ports
}
