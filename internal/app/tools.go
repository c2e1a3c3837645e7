package app

import (
	"context"

	"github.com/tewake/tewake/internal/isolate"
	"github.com/tewake/tewake/internal/proc"
)

// toolLookup returns a function that reports whether a set-up or a check will find a
// program. Unlike an agent, that may be in a Python environment that is not activated.
func (a *App) toolLookup(ctx context.Context) func(program string) bool {
	isolator := isolate.New(a.repo, proc.Environ())
	return func(program string) bool { return isolator.Installed(ctx, program) }
}
