package proc

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"reflect"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// maxPipeSize is the most that a pipe can hold by default.
const maxPipeSize = 1 << 20

// pipes are a child's standard streams. Those of os/exec would wait for every
// process that inherited them, or lose output when told not to.
type pipes struct {
	theirs  []*os.File // the child's ends
	stdin   *os.File
	outputs []*os.File
	copying sync.WaitGroup

	sawStdout, sawStderr atomic.Bool

	failOnce sync.Once
	failed   chan struct{} // closed once err is set
	err      error
}

func connect(cmd *exec.Cmd, c Command) (*pipes, error) {
	p := &pipes{failed: make(chan struct{})}
	if err := p.connect(cmd, c); err != nil {
		p.release()
		return nil, errors.Join(err, p.close())
	}
	return p, nil
}

func (p *pipes) connect(cmd *exec.Cmd, c Command) (err error) {
	if c.Stdin != nil {
		if cmd.Stdin, err = p.input(c.Stdin); err != nil {
			return err
		}
	}
	if cmd.Stdout, err = p.output(c.Stdout, &p.sawStdout); err != nil {
		return err
	}
	if reflect.ValueOf(c.Stdout).Comparable() && c.Stdout == c.Stderr {
		cmd.Stderr = cmd.Stdout
		return nil
	}
	cmd.Stderr, err = p.output(c.Stderr, &p.sawStderr)
	return err
}

func (p *pipes) input(from io.Reader) (*os.File, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p.theirs, p.stdin = append(p.theirs, r), w
	go func() {
		_, _ = io.Copy(w, from) // the child is free to leave its input unread
		_ = w.Close()
	}()
	return r, nil
}

func (p *pipes) output(to io.Writer, saw *atomic.Bool) (*os.File, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	if to == nil {
		to = io.Discard
	}
	p.theirs, p.outputs = append(p.theirs, w), append(p.outputs, r)
	p.copying.Go(func() {
		to := noting{to, saw}
		_, err := io.Copy(to, r)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			_, err = io.Copy(to, io.LimitReader(leftover{r}, maxPipeSize))
		}
		if err != nil {
			p.failOnce.Do(func() {
				p.err = err
				close(p.failed)
			})
		}
	})
	return w, nil
}

// release closes this process's copies of the child's ends.
func (p *pipes) release() {
	for _, f := range p.theirs {
		_ = f.Close()
	}
}

// close passes on what has been printed, without waiting for more, and returns
// the first write error.
func (p *pipes) close() error {
	if p.stdin != nil {
		_ = p.stdin.Close()
	}
	for _, r := range p.outputs {
		_ = r.SetReadDeadline(time.Unix(1, 0))
	}
	p.copying.Wait()
	for _, r := range p.outputs {
		_ = r.Close()
	}
	return p.err
}

// noting is a writer that notes that it was used.
type noting struct {
	w   io.Writer
	saw *atomic.Bool
}

func (n noting) Write(b []byte) (int, error) {
	n.saw.Store(true)
	return n.w.Write(b)
}

// leftover reads a non-blocking pipe until it is empty.
type leftover struct{ pipe *os.File }

func (l leftover) Read(b []byte) (n int, err error) {
	conn, err := l.pipe.SyscallConn()
	if err != nil {
		return 0, err
	}
	if err := conn.Control(func(fd uintptr) { n, _ = syscall.Read(int(fd), b) }); err != nil {
		return 0, err
	}
	if n <= 0 {
		return 0, io.EOF
	}
	return n, nil
}
