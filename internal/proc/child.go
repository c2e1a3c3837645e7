package proc

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/tewake/tewake/internal/sandbox"
)

// child is one call of Run.
type child struct {
	family
	cmd    *exec.Cmd
	launch sandbox.Launch
	pipes  *pipes
	record string        // the file that holds its mark
	exited chan struct{} // closed once cmd has been waited for
}

func (o *Owner) start(c Command) (*child, error) {
	if len(c.Args) == 0 {
		return nil, errors.New("start a process: no program given")
	}
	ch := &child{family: family{Mark: rand.Text(), Boot: bootID(), Since: now()}, exited: make(chan struct{})}
	ch.record = filepath.Join(o.dir, ch.Mark)
	if err := ch.start(c); err != nil {
		_ = os.Remove(ch.record) // a record without processes is harmless
		return nil, fmt.Errorf("start %s: %w", c.Args[0], err)
	}
	return ch, nil
}

func (ch *child) start(c Command) (err error) {
	if ch.cmd, err = command(c, ch.Mark); err != nil {
		return err
	}
	if ch.launch, err = c.Sandbox.Apply(ch.cmd); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			ch.launch.Close()
		}
	}()
	record, err := createRecord(ch.record, ch.family)
	if err != nil {
		return err
	}
	defer func() { _ = record.Close() }()
	if ch.pipes, err = connect(ch.cmd, c); err != nil {
		return err
	}
	err = live.start(ch)
	ch.pipes.release()
	if err != nil {
		return errors.Join(err, ch.pipes.close())
	}
	// The mark is on disk already. The leader only helps to find a child that
	// clears its own environment, so failing to add it does not stop the run.
	_ = appendRecord(record, ch.family)
	go func() {
		_ = ch.cmd.Wait() // the exit code is read from ProcessState
		close(ch.exited)
	}()
	return nil
}

func command(c Command, mark string) (*exec.Cmd, error) {
	env := slices.Clone(c.Env)
	if env == nil {
		env = Environ()
	}
	path, err := LookPath(c.Args[0], env)
	if err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(c.Dir)
	if err != nil {
		return nil, err
	}
	return &exec.Cmd{
		Path:        path,
		Args:        c.Args,
		Dir:         dir,
		Env:         append(Without(env, OwnPathVar), "PWD="+dir, MarkVar+"="+mark), // the last value of a name holds
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}, nil
}

// watch returns when the child has exited or must be stopped.
func (ch *child) watch(ctx context.Context, c Command) (lingered bool, err error) {
	dog := newWatchdog(c)
	ticker := time.NewTicker(dog.period)
	defer ticker.Stop()
	for {
		select {
		case <-ch.exited:
			return false, nil
		case <-ch.pipes.failed:
			return false, nil
		case <-ctx.Done():
			return false, ctx.Err()
		case <-ticker.C:
			lingered, err := dog.tick(ch.pipes.sawStdout.Swap(false), ch.pipes.sawStderr.Swap(false))
			if lingered || err != nil {
				return lingered, err
			}
		}
	}
}

// end stops whatever is left of the child's family. If something cannot be
// ended, the record stays for Reap.
func (ch *child) end(grace time.Duration) {
	live.retire(ch)
	defer live.remove(ch)
	if ch.hasExited() && !live.mayHaveOrphans() {
		_ = os.Remove(ch.record)
		return
	}
	err := ch.stop(grace, func(p process) bool { return live.abandoned(p, ch) })
	// A child that the search missed must not keep Run from returning.
	_ = ch.cmd.Process.Kill()
	select {
	case <-ch.exited:
	case <-time.After(killWait):
	}
	live.collectOrphans()
	if err == nil {
		_ = os.Remove(ch.record)
	}
}

func (ch *child) hasExited() bool {
	select {
	case <-ch.exited:
		return true
	default:
		return false
	}
}

func (ch *child) code() int {
	if !ch.hasExited() {
		return -1
	}
	return exitCode(ch.cmd.ProcessState)
}
