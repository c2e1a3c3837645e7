package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/tewake/tewake/internal/sandbox/confine"
	"github.com/tewake/tewake/internal/sandbox/ports"
)

// kinds holds what may work on this system, the best first.
var kinds = []Kind{Namespaces, Landlock}

// self is tewake's program, even after an upgrade has replaced its file.
const self = "/proc/self/exe"

func executable() (string, error) { return self, nil }

func (p Policy) apply(cmd *exec.Cmd) (Launch, error) {
	plan := confine.Plan{Landlock: p.Kind == Landlock, Ports: p.OwnPorts}
	if plan.Landlock {
		plan.Rules = p.landlockRules()
	} else {
		plan.Rules = p.mountRules(cmd)
		if err := enterNamespaces(cmd.SysProcAttr); err != nil {
			return nil, err
		}
	}
	planFile, err := fileOf(plan)
	if err != nil {
		return nil, fmt.Errorf("pass on the sandbox's plan: %w", err)
	}
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, errors.Join(os.NewSyscallError("socketpair", err), planFile.Close())
	}
	// These become confine.ReportFD and confine.PlanFD.
	cmd.ExtraFiles = []*os.File{os.NewFile(uintptr(ends[1]), "sandbox report"), planFile}
	l := &launch{program: cmd.Path, ours: ends[0], theirs: cmd.ExtraFiles}
	cmd.Args = append([]string{confine.Name, cmd.Path}, cmd.Args...)
	cmd.Path = self
	return l, nil
}

// fileOf returns a file in memory from which plan can be read.
func fileOf(plan confine.Plan) (*os.File, error) {
	encoded, err := json.Marshal(plan)
	if err != nil {
		return nil, err
	}
	fd, err := unix.MemfdCreate("plan", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "plan")
	if _, err := file.WriteAt(encoded, 0); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// launch is tewake's side of package confine.
type launch struct {
	program    string
	ours       int
	theirs     []*os.File
	supervisor *ports.Supervisor // nil unless ports are filtered
}

func (l *launch) Await() error {
	l.closeTheirs() // or the socket would never end
	message := make([]byte, 8<<10)
	control := make([]byte, unix.CmsgSpace(4))
	for {
		n, controlSize, _, _, err := unix.Recvmsg(l.ours, message, control, unix.MSG_CMSG_CLOEXEC)
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil || n == 0:
			return os.NewSyscallError("recvmsg", err)
		case controlSize == 0:
			return l.failure(message[:n])
		default:
			if err := l.supervise(control[:controlSize]); err != nil {
				return fmt.Errorf("take over the sandbox's port filter: %w", err)
			}
		}
	}
}

func (l *launch) supervise(control []byte) error {
	messages, err := unix.ParseSocketControlMessage(control)
	if err != nil {
		return err
	}
	listeners, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return err
	}
	l.supervisor, err = ports.Supervise(listeners[0])
	return err
}

func (l *launch) failure(message []byte) error {
	var failure confine.Failure
	if err := json.Unmarshal(message, &failure); err != nil {
		return fmt.Errorf("read the sandbox's report: %w", err)
	}
	if failure.Errno != 0 {
		return &fs.PathError{Op: "fork/exec", Path: l.program, Err: syscall.Errno(failure.Errno)}
	}
	return errors.New("enter the sandbox: " + failure.Text)
}

func (l *launch) closeTheirs() {
	for _, file := range l.theirs {
		_ = file.Close()
	}
}

func (l *launch) Close() {
	l.closeTheirs() // Await has done so, unless the command did not start
	_ = unix.Close(l.ours)
	if l.supervisor != nil {
		l.supervisor.Close()
	}
}

func claimPort(port int) (release func(), err error) {
	claim, err := ports.Claim(uint16(port))
	return func() { _ = unix.Close(claim) }, err
}
