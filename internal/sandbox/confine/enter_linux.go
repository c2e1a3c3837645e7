package confine

import (
	"encoding/json"
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// Initialisation runs on the main thread. That matters, since each restriction holds
// only for the thread that asks for it, and for the program which that thread becomes.
func init() {
	if len(os.Args) < 3 || os.Args[0] != Name {
		return
	}
	var failure Failure
	if err := enter(); err != nil {
		failure.Text = err.Error()
	} else {
		errno, _ := errors.AsType[syscall.Errno](syscall.Exec(os.Args[1], os.Args[2:], os.Environ()))
		failure.Errno = int(errno)
	}
	message, _ := json.Marshal(failure)  // a number and a string always encode
	_, _ = unix.Write(ReportFD, message) // if tewake is gone, nobody wants to know
	os.Exit(126)
}

func enter() error {
	unix.CloseOnExec(ReportFD)
	var plan Plan
	file := os.NewFile(PlanFD, "plan")
	if err := errors.Join(json.NewDecoder(file).Decode(&plan), file.Close()); err != nil {
		return err
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return os.NewSyscallError("give up new privileges", err)
	}
	restrict := changeMounts
	if plan.Landlock {
		restrict = applyLandlock
	}
	if err := restrict(plan.Rules); err != nil {
		return err
	}
	if err := dropCapabilities(); err != nil {
		return os.NewSyscallError("give up capabilities", err)
	}
	if plan.Ports {
		return filterPorts()
	}
	return nil
}

// dropCapabilities gives up those with which the program could change mounts or look
// into processes outside. A user other than root passes on none at all. Without new
// privileges, not even root gets them back.
func dropCapabilities() error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var sets [2]unix.CapUserData
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return err
	}
	for _, capability := range []int{unix.CAP_SYS_ADMIN, unix.CAP_SYS_PTRACE, unix.CAP_PERFMON} {
		set, bit := &sets[capability/32], uint32(1)<<(capability%32)
		set.Permitted &^= bit
		set.Effective &^= bit
	}
	sets[0].Inheritable, sets[1].Inheritable = 0, 0
	return unix.Capset(&header, &sets[0])
}
