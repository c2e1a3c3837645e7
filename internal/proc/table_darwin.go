package proc

import (
	"encoding/binary"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// zombie is SZOMB of sys/proc.h.
const zombie = 5

func now() instant { return instant(time.Now().UnixMicro()) }

// bootID is empty: start times are on the wall clock, so they compare across boots.
func bootID() string { return "" }

// adoptOrphans does nothing: on macOS every orphan goes to launchd.
func adoptOrphans(func()) {}

func ownChildren() (pids []int, complete bool) { return nil, false }

func started(info *unix.KinfoProc) instant {
	return instant(time.Duration(info.Proc.P_starttime.Nano()) / time.Microsecond)
}

func startOf(pid int) (instant, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(info.Proc.P_pid) != pid {
		return 0, false
	}
	return started(info), true
}

func processes() ([]process, error) {
	infos, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	var table []process
	for i := range infos {
		info := &infos[i]
		pid := int(info.Proc.P_pid)
		if pid == 0 || info.Proc.P_stat == zombie {
			continue
		}
		if session, err := unix.Getsid(pid); err == nil {
			table = append(table, process{
				identity: identity{PID: pid, Start: started(info)},
				parent:   int(info.Eproc.Ppid),
				session:  session,
			})
		}
	}
	return table, err
}

// environOf returns the environment that a process started with, if it can be
// read. The kernel gives the number of arguments, the program's path, padding,
// the arguments, and then the environment.
func environOf(pid int) []string {
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return nil
	}
	args := int(binary.NativeEndian.Uint32(data))
	_, rest, _ := strings.Cut(string(data[4:]), "\x00")
	fields := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return fields[min(args, len(fields)):]
}
