package proc

import (
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

var adopting atomic.Bool

// adoptOrphans makes this process the parent of its descendants' orphans, and
// calls collect whenever a child has exited.
func adoptOrphans(collect func()) {
	if unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != nil {
		return
	}
	adopting.Store(true)
	exits := make(chan os.Signal, 1)
	signal.Notify(exits, unix.SIGCHLD)
	go func() {
		for range exits {
			collect()
		}
	}()
}

// ownChildren lists children of this process. If complete, every orphan of its
// descendants is among them.
func ownChildren() (pids []int, complete bool) {
	// The kernel hands orphans to the first thread. Its list can skip an entry
	// when another is removed during the read, so it is read twice.
	self := strconv.Itoa(os.Getpid())
	path := "/proc/" + self + "/task/" + self + "/children"
	first, err := os.ReadFile(path)
	if err != nil {
		return scanChildren(), false
	}
	second, _ := os.ReadFile(path)
	for field := range strings.FieldsSeq(string(first) + " " + string(second)) {
		if pid, err := strconv.Atoi(field); err == nil && !slices.Contains(pids, pid) {
			pids = append(pids, pid)
		}
	}
	return pids, adopting.Load()
}

// scanChildren serves kernels that were built without lists of children.
func scanChildren() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if s, ok := readStat(pid); ok && int(s.number(statParent)) == os.Getpid() {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}
