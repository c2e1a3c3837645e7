package proc

import (
	"os"
	"slices"
	"time"
)

// ServedPorts returns the TCP ports on which the children of any tewake of this user
// listen now, with all that they have started.
func ServedPorts() []int { return portsOfOthers("") }

// portsOfOthers is ServedPorts without the family that has a mark.
func portsOfOthers(ownMark string) []int {
	table, _ := processes() // without it, no server is known
	marks := marksOf(table)
	delete(marks, ownMark)
	var pids []int
	for _, members := range marks {
		pids = append(pids, members...)
	}
	if len(pids) == 0 {
		return nil
	}
	ports := portsOf(pids)
	slices.Sort(ports)
	return slices.Compact(ports)
}

// marksOf returns the IDs of the processes that bear a mark or descend from one that
// does, by that mark. It leaves out the family of which tewake itself is a member.
func marksOf(table []process) map[string][]int {
	parents := map[int]int{}
	own := map[int]string{}
	for _, p := range table {
		parents[p.PID] = p.parent
		own[p.PID] = Getenv(environOf(p.PID), MarkVar)
	}
	marks := map[string][]int{}
	for _, p := range table {
		pid := p.PID
		// The table is not read at one instant, so a reused ID can make a cycle.
		for steps := 0; own[pid] == "" && pid != 0 && steps < len(table); steps++ {
			pid = parents[pid]
		}
		marks[own[pid]] = append(marks[own[pid]], p.PID)
	}
	delete(marks, "")
	delete(marks, own[os.Getpid()])
	return marks
}

// watchPorts looks at the ports of other families until stop is called, which returns
// all that it has seen.
func watchPorts(ownMark string) (stop func() []int) {
	stopped := make(chan struct{})
	result := make(chan []int)
	go func() {
		seen := portsOfOthers(ownMark)
		ticker := time.NewTicker(PortsPeriod)
		defer ticker.Stop()
		for watching := true; watching; {
			select {
			case <-ticker.C:
			case <-stopped:
				watching = false
			}
			seen = append(seen, portsOfOthers(ownMark)...)
			slices.Sort(seen)
			seen = slices.Compact(seen)
		}
		result <- seen
	}()
	return func() []int {
		close(stopped)
		return <-result
	}
}
