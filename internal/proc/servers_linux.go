package proc

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/sandbox/ports"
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
	var found []int
	for _, listener := range ports.Listeners() {
		if sockets[fmt.Sprintf("socket:[%d]", listener.Inode)] {
			found = append(found, int(listener.Port))
		}
	}
	return found
}
