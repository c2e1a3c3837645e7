package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"slices"
)

const seatbeltProgram = "/usr/bin/sandbox-exec"

// kinds holds what may work on this system.
var kinds = []Kind{Seatbelt}

func executable() (string, error) { return os.Executable() }

func (p Policy) apply(cmd *exec.Cmd) (Launch, error) {
	// sandbox-exec would only print this, and exit as a program that has failed.
	if _, err := os.Stat(cmd.Path); os.IsNotExist(err) && cmd.Path[0] == '/' {
		return nil, &fs.PathError{Op: "fork/exec", Path: cmd.Path, Err: fs.ErrNotExist}
	}
	cmd.Args = slices.Concat([]string{seatbeltProgram}, p.seatbeltArgs(), []string{cmd.Path}, cmd.Args[1:])
	cmd.Path = seatbeltProgram
	return directLaunch{}, nil
}

func claimPort(int) (release func(), err error) { return nil, errors.ErrUnsupported }
