package app

import (
	"io"
	"os/exec"
	"runtime"
	"sync"
)

// awake keeps the machine from idle sleep, where it has a program for that. The
// program lasts as long as its input, so it cannot outlive tewake.
type awake struct {
	mu    sync.Mutex
	tried bool
	input io.Closer
}

func (a *awake) hold() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.tried {
		return
	}
	a.tried = true
	cmd := exec.Command("systemd-inhibit", "--what=idle", "--who=tewake", "--why=Agents are at work", "cat")
	if runtime.GOOS == "darwin" {
		cmd = exec.Command("caffeinate", "-i", "cat")
	}
	if input, err := cmd.StdinPipe(); err == nil && cmd.Start() == nil {
		a.input = input
		go cmd.Wait() //nolint:errcheck // a machine that may sleep only takes longer
	}
}

func (a *awake) release() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.input != nil {
		_ = a.input.Close() // its program may have ended
	}
	a.tried, a.input = false, nil
}
