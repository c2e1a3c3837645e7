package proc

import (
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// killWait bounds the wait for processes that were sent SIGKILL. One that is
// stuck in the kernel, or belongs to another user, may never end.
const killWait = 5 * time.Second

// instant is a process's start time, in the system's own unit.
type instant uint64

// identity names a process even after its ID has been used again.
type identity struct {
	PID   int     `json:"pid"`
	Start instant `json:"start"`
}

// process is a live entry of the system's process table.
type process struct {
	identity
	parent, session int
}

// family is a child and all that it started.
type family struct {
	Mark   string   `json:"mark"`
	Boot   string   `json:"boot"`  // instants compare only within one boot
	Since  instant  `json:"since"` // no member is older
	Leader identity `json:"leader,omitzero"`
}

// stop ends the family and the processes that also picks: it sends SIGTERM,
// and SIGKILL to what is left after grace.
func (f family) stop(grace time.Duration, also func(process) bool) error {
	s := search{family: f, also: also, known: map[identity]bool{f.Leader: true}}
	asked := map[identity]bool{}
	began := time.Now()
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		members, err := s.members()
		if err == nil && len(members) == 0 {
			// Reading the table is not atomic: it misses a process whose
			// parent forked and exited meanwhile.
			members, err = s.members()
		}
		if err != nil || len(members) == 0 {
			return err
		}
		waited, first := time.Since(began), len(asked) == 0
		if waited > grace+killWait {
			return fmt.Errorf("process %d does not end", members[0].PID)
		}
		for _, p := range parentsFirst(members) {
			// What a member starts after SIGTERM is its way of cleaning up.
			cleansUp := !first && slices.ContainsFunc(members, func(q process) bool { return q.PID == p.parent })
			switch {
			case waited >= grace:
				p.signal(syscall.SIGKILL)
			case !asked[p.identity] && !cleansUp:
				asked[p.identity] = true
				p.signal(syscall.SIGTERM)
				p.signal(syscall.SIGCONT)
			}
		}
		time.Sleep(pause)
	}
}

// parentsFirst orders processes for signalling. A script that outlived its command would
// go on to the next one, and the table's order is no guide, since IDs wrap around.
func parentsFirst(members []process) []process {
	parents := map[int]int{}
	for _, p := range members {
		parents[p.PID] = p.parent
	}
	depth := func(p process) (n int) {
		// The table is not read at one instant, so a reused ID can make a cycle.
		for pid := p.parent; parents[pid] != 0 && n < len(members); pid = parents[pid] {
			n++
		}
		return n
	}
	return slices.SortedStableFunc(slices.Values(members), func(p, q process) int { return depth(p) - depth(q) })
}

// signal sends sig unless the process has ended. Whether it worked shows in
// the next search.
func (id identity) signal(sig syscall.Signal) {
	if start, ok := startOf(id.PID); ok && start == id.Start {
		_ = syscall.Kill(id.PID, sig)
	}
}

// search finds a family's members. It remembers them, because descent is lost
// when a parent exits.
type search struct {
	family
	also  func(process) bool
	known map[identity]bool
}

func (s *search) members() ([]process, error) {
	table, err := processes()
	if err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	// A session whose leader is older than the family is somebody else's.
	foreign := map[int]bool{0: true, ownSession(): true}
	for _, p := range table {
		if p.Start < s.Since {
			foreign[p.session] = true
		}
	}
	rest := slices.DeleteFunc(table, func(p process) bool { return foreign[p.session] || p.PID == os.Getpid() })

	var members []process
	pids, sessions := map[int]bool{}, map[int]bool{}
	take := func(belongs func(process) bool) bool {
		before := len(members)
		rest = slices.DeleteFunc(rest, func(p process) bool {
			if !belongs(p) {
				return false
			}
			members = append(members, p)
			s.known[p.identity], pids[p.PID], sessions[p.session] = true, true, true
			return true
		})
		return len(members) > before
	}
	found := take(func(p process) bool {
		return s.known[p.identity] || s.also(p) || slices.Contains(environOf(p.PID), MarkVar+"="+s.Mark)
	})
	for found {
		found = take(func(p process) bool { return pids[p.parent] || sessions[p.session] })
	}
	return members, nil
}

func ownSession() int {
	session, _ := unix.Getsid(0) // cannot fail for the caller itself
	return session
}
