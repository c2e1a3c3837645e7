package confine

import (
	"errors"
	"os"
	"path"
	"strconv"
	"syscall"
)

// TrialArgument makes tewake's program try out the sandbox that it runs in. The
// Trial's folder follows it, and a port that another sandbox seems to have.
const TrialArgument = "--try-out-the-sandbox"

// What a trial prints if the sandbox holds. Anything else says how it does not.
const (
	FilesHold         = "files"
	FilesAndPortsHold = "files and ports"
)

func init() {
	if len(os.Args) != 4 || os.Args[1] != TrialArgument {
		return
	}
	verdict := FilesHold
	port, _ := strconv.Atoi(os.Args[3])
	if err := (Trial{Dir: os.Args[2]}).tryFiles(); err != nil {
		verdict = err.Error()
	} else if port != 0 && isOwnPort(port) {
		verdict = FilesAndPortsHold
	}
	_, _ = os.Stdout.WriteString(verdict) // silence counts as a failure
	os.Exit(0)
}

// Trial is a read-only folder with a writable one and a hidden one in it.
type Trial struct{ Dir string }

// Writable returns the folder that the process must be able to write.
func (t Trial) Writable() string { return path.Join(t.Dir, "writable") }

// Hidden returns the file that the process must be unable to read.
func (t Trial) Hidden() string { return path.Join(t.Dir, "hidden") }

func (t Trial) readOnly() string { return path.Join(t.Dir, "read-only") }

// Prepare makes the folder, from outside the sandbox.
func (t Trial) Prepare() error {
	return errors.Join(os.MkdirAll(t.Writable(), 0o700), os.WriteFile(t.Hidden(), nil, 0o600), os.WriteFile(t.readOnly(), nil, 0o600))
}

func (t Trial) tryFiles() error {
	if err := os.WriteFile(path.Join(t.Writable(), "new"), nil, 0o600); err != nil {
		return err
	}
	if _, err := os.ReadFile(t.readOnly()); err != nil {
		return err
	}
	if os.Truncate(t.readOnly(), 0) == nil || os.Remove(t.readOnly()) == nil {
		return errors.New("a read-only file could be changed")
	}
	if _, err := os.ReadFile(t.Hidden()); err == nil {
		return errors.New("a hidden file could be read")
	}
	return nil
}

// isOwnPort reports whether a port on which somebody else listens can be bound.
func isOwnPort(port int) bool {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	return err == nil && syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: port}) == nil
}
