package cli

import (
	"context"
	"errors"
	"fmt"
	"syscall"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
)

// exitCode is an error that has been shown already.
type exitCode int

const (
	exitDone        exitCode = 0
	exitFailed      exitCode = 1
	exitUsage       exitCode = 2
	exitWaiting     exitCode = 3
	exitInterrupted exitCode = 130
)

func (e exitCode) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func exitFor(state journal.State) exitCode {
	switch state {
	case journal.Done, journal.Standby:
		return exitDone
	case journal.Waiting:
		return exitWaiting
	case journal.Interrupted, journal.Cancelled:
		return exitInterrupted
	default:
		return exitFailed
	}
}

// exit shows err and returns its code.
func (c *cli) exit(ctx context.Context, err error) int {
	if err == nil {
		return int(exitDone)
	}
	if code, shown := errors.AsType[exitCode](err); shown {
		return int(code)
	}
	code, problem := exitFailed, fault.Input{Message: err.Error()}
	if input, ok := errors.AsType[*fault.Input](err); ok {
		code, problem.Hint = exitUsage, input.Hint
	} else if errors.Is(err, syscall.ENOSPC) {
		code, problem = exitWaiting, fault.Input{Message: "the disk is full (" + err.Error() + ")", Hint: "Free some space. `tewake` then shows whether a run has begun, and how to go on."}
	} else if ctx.Err() != nil {
		code, problem.Message = exitInterrupted, "interrupted"
	}
	c.printer(c.stderr).Error(problem.Message, problem.Hint)
	if c.json {
		_ = c.printJSON(struct { // standard error has it too
			Error fault.Input `json:"error"`
		}{problem})
	}
	return int(code)
}
