package proc

import (
	"os"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// live holds the children of every Owner, because it is this process as a
// whole that adopts orphans.
var live = registry{running: map[*child]bool{}}

type registry struct {
	adopt sync.Once

	mu      sync.Mutex
	running map[*child]bool // false while a child is being cleaned up after
}

// start starts ch under the lock, so that it is never taken for an orphan.
func (r *registry) start(ch *child) error {
	r.adopt.Do(func() { adoptOrphans(r.collectOrphans) })
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := ch.cmd.Start(); err != nil {
		return err
	}
	ch.Leader.PID = ch.cmd.Process.Pid
	if start, ok := startOf(ch.Leader.PID); ok {
		ch.Leader.Start, ch.Since = start, start
	}
	r.running[ch] = true
	return nil
}

// retire gives up ch's claim to orphans of unknown origin.
func (r *registry) retire(ch *child) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.running[ch] = false
}

func (r *registry) remove(ch *child) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.running, ch)
}

func (r *registry) has(mark string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for ch := range r.running {
		if ch.Mark == mark {
			return true
		}
	}
	return false
}

// abandoned reports whether p must end with ch even if it lacks ch's mark: it
// is in ch's session, or it is an adopted orphan that no running child could
// have started.
func (r *registry) abandoned(p process, ch *child) bool {
	if p.session == ch.Leader.PID {
		return true
	}
	if p.parent != os.Getpid() || r.claimed(p) {
		return false
	}
	// Git sets this for what it starts. Without a mark, that is a daemon of
	// tewake's own git commands, such as gc or the credential cache.
	env := environOf(p.PID)
	return Getenv(env, "GIT_EXEC_PATH") == "" || Getenv(env, MarkVar) != os.Getenv(MarkVar)
}

func (r *registry) claimed(p process) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for ch, running := range r.running {
		if ch.Leader.PID == p.PID || running && ch.Since <= p.Start {
			return true
		}
	}
	return false
}

// mayHaveOrphans is a quick test that spares most runs a search of the whole
// process table.
func (r *registry) mayHaveOrphans() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	pids, complete := ownChildren()
	return !complete || len(r.orphans(pids)) > 0
}

// collectOrphans waits for the adopted orphans that have exited. Left as
// zombies, they would look alive to the scripts that killed them.
func (r *registry) collectOrphans() {
	r.mu.Lock()
	defer r.mu.Unlock()
	pids, _ := ownChildren()
	for _, pid := range r.orphans(pids) {
		_, _ = unix.Wait4(pid, nil, unix.WNOHANG, nil)
	}
}

// orphans picks from this process's children those that os/exec does not wait
// for. The caller holds the lock.
func (r *registry) orphans(pids []int) []int {
	own := ownSession()
	return slices.DeleteFunc(pids, func(pid int) bool {
		for ch := range r.running {
			if ch.Leader.PID == pid {
				return true
			}
		}
		session, err := unix.Getsid(pid)
		return err != nil || session == own
	})
}
