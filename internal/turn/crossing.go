package turn

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/toolchain"
	"github.com/tewake/tewake/internal/workspace"
)

// Where the sandbox cannot give each process its own ports and its own /tmp, checks
// are kept from one another in time.

const (
	// firstRandomPort is the lowest that a system hands to a server which asks for any.
	firstRandomPort = 32768
	// longestPortWait outlasts a turn of the default length.
	longestPortWait = 90 * time.Minute
	crossingPoll    = 100 * time.Millisecond
)

// mayHaveMet returns those of other workspaces' ports that a check can have known.
// A random port is known only to its own server, unless the project spells it out.
func (c *checking) mayHaveMet(ctx context.Context, spec check.Spec, ports []int) ([]int, error) {
	var met []int
	for _, port := range ports {
		number := strconv.Itoa(port)
		isKnown := port < firstRandomPort || strings.Contains(spec.Run+strings.Join(os.Environ(), "\n"), number)
		if !isKnown {
			var err error
			if isKnown, err = c.Repo.HasWord(ctx, c.req.Commit, number); err != nil {
				return nil, err
			}
		}
		if isKnown || c.copiesMention(number) {
			met = append(met, port)
		}
	}
	return met, nil
}

// copiesMention reports whether one of the user's untracked files, such as .env, holds a word.
func (c *checking) copiesMention(word string) bool {
	names, _ := workspace.Copies(c.Repo, c.req.Preparation.Copy) // the checkout has reported a wrong pattern
	return slices.ContainsFunc(names, func(name string) bool {
		if !toolchain.MayBeEnvFile(name) {
			return false
		}
		content, _ := os.ReadFile(filepath.Join(c.Repo.Root, name)) // one that is gone mentions nothing
		return strings.Contains(string(content), word)
	})
}

// awaitFreePorts returns once no workspace has a server on any of ports.
func awaitFreePorts(ctx context.Context, ports []int) error {
	deadline := time.Now().Add(longestPortWait)
	for len(ports) > 0 {
		served := proc.ServedPorts()
		i := slices.IndexFunc(ports, func(port int) bool { return slices.Contains(served, port) })
		if i < 0 {
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("a check cannot run alone: another workspace has had a server on port %d for %s; end it, and resume", ports[i], longestPortWait)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(proc.PortsPeriod):
		}
	}
	return nil
}

// withCheckers is checkers.with. Where workspaces share ports or /tmp, alone holds
// against the checks of the repository's other runs too.
func (l *Local) withCheckers(ctx context.Context, alone bool, f func(slot string) error) error {
	return l.checkers.with(ctx, alone, func(slot string) error {
		if mechanism := l.Sandbox.Base.Mechanism; mechanism.OwnPorts && mechanism.OwnTemp() {
			return f(slot)
		}
		if err := os.MkdirAll(l.Pool.Path(""), 0o700); err != nil {
			return err
		}
		lock := flock.New(l.Pool.Path("checks.lock"))
		defer lock.Close() //nolint:errcheck // closing unlocks, whatever it reports
		take := lock.TryRLockContext
		if alone {
			take = lock.TryLockContext
		}
		if _, err := take(ctx, crossingPoll); err != nil {
			return err
		}
		return f(slot)
	})
}
