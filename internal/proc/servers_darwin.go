package proc

import (
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// PortsPeriod is the time between two looks at ports. It is long, since each starts a program.
const PortsPeriod = time.Second

// portsOf returns the TCP ports on which some processes listen.
func portsOf(pids []int) []int {
	list := make([]string, len(pids))
	for i, pid := range pids {
		list[i] = strconv.Itoa(pid)
	}
	// It prints "nADDRESS:PORT" for each socket, and fails if it finds none.
	output, _ := exec.Command("/usr/sbin/lsof", "-nP", "-a", "-iTCP", "-sTCP:LISTEN", "-Fn", "-p", strings.Join(list, ",")).Output()
	var ports []int
	for line := range strings.FieldsSeq(string(output)) {
		if line[0] == 'n' {
			port, _ := strconv.Atoi(line[strings.LastIndexByte(line, ':')+1:])
			ports = append(ports, port)
		}
	}
	return ports
}
