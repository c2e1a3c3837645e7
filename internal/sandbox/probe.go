package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/tewake/tewake/internal/sandbox/confine"
)

// Unavailable is the error of a probe on a system that cannot confine processes.
type Unavailable struct{ Reason string }

func (u *Unavailable) Error() string { return u.Reason }

// Probe returns the best mechanism that works here. It has seen a process under that
// mechanism write what it may, and fail at what it may not. If none works, the error
// is an *Unavailable. Any other error, such as a full disk, says nothing of the sandbox.
func Probe(ctx context.Context) (Mechanism, error) { return probe(ctx, kinds) }

// ProbeKind is Probe for one kind.
func ProbeKind(ctx context.Context, kind Kind) (Mechanism, error) { return probe(ctx, []Kind{kind}) }

func probe(ctx context.Context, kinds []Kind) (Mechanism, error) {
	dir, err := MakeTemp("tewake-sandbox-")
	if err != nil {
		return Mechanism{}, fmt.Errorf("try out the sandbox: %w", err)
	}
	defer os.RemoveAll(dir) //nolint:errcheck // a temporary folder
	var reasons []string
	for _, kind := range kinds {
		trial := confine.Trial{Dir: filepath.Join(dir, string(kind))}
		if err := trial.Prepare(); err != nil {
			return Mechanism{}, fmt.Errorf("try out the sandbox: %w", err)
		}
		mechanism, err := try(ctx, kind, trial)
		if err == nil || ctx.Err() != nil {
			return mechanism, ctx.Err()
		}
		// A machine that is short of memory or processes may have its sandbox a moment later.
		if errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.ENOMEM) || errors.Is(err, syscall.EMFILE) {
			return Mechanism{}, fmt.Errorf("try out the sandbox: %w", err)
		}
		reasons = append(reasons, fmt.Sprintf("%s: %v", kind, err))
	}
	return Mechanism{}, &Unavailable{Reason: strings.Join(reasons, "; ")}
}

func try(ctx context.Context, kind Kind, trial confine.Trial) (Mechanism, error) {
	port, release := occupyPort()
	defer release()
	policy := Policy{
		Mechanism: Mechanism{Kind: kind, OwnPorts: port != 0},
		Write:     []string{trial.Writable()}, Read: []string{trial.Dir}, Hide: []string{trial.Hidden()}, Temp: trial.Writable(),
	}
	program, err := executable()
	if err != nil {
		return Mechanism{}, err
	}
	cmd := exec.CommandContext(ctx, program, confine.TrialArgument, trial.Dir, strconv.Itoa(port))
	cmd.Dir = trial.Dir
	cmd.Env = []string{"GORACE=atexit_sleep_ms=0"}
	cmd.SysProcAttr = &syscall.SysProcAttr{}
	output, err := policy.output(cmd)
	switch {
	case output == confine.FilesHold || output == confine.FilesAndPortsHold:
		return Mechanism{Kind: kind, OwnPorts: output == confine.FilesAndPortsHold}, nil
	case output == "" && err != nil:
		return Mechanism{}, err
	}
	return Mechanism{}, errors.New(output)
}

// output runs cmd under p, and returns what it printed.
func (p Policy) output(cmd *exec.Cmd) (string, error) {
	var printed strings.Builder
	cmd.Stdout, cmd.Stderr = &printed, &printed
	launch, err := p.Apply(cmd)
	if err != nil {
		return "", err
	}
	defer launch.Close()
	if err := cmd.Start(); err != nil {
		if errno, ok := errors.AsType[syscall.Errno](err); ok {
			return "", errno // the path of tewake's own program would only mislead
		}
		return "", err
	}
	if err := launch.Await(); err != nil {
		_ = cmd.Process.Kill() // it has usually ended by itself
		_ = cmd.Wait()
		return "", err
	}
	err = cmd.Wait()
	return strings.TrimSpace(printed.String()), err
}

// occupyPort listens on a port as a server in another sandbox would. The port is zero
// if that is not possible.
func occupyPort() (port int, release func()) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return 0, func() {}
	}
	port = listener.Addr().(*net.TCPAddr).Port
	releaseClaim, err := claimPort(port)
	if err != nil {
		_ = listener.Close()
		return 0, func() {}
	}
	return port, func() {
		releaseClaim()
		_ = listener.Close()
	}
}
