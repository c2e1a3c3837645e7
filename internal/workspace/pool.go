// Package workspace keeps the private checkouts in which turns and checks run.
//
// A workspace's .git belongs to whatever runs there, and is never trusted:
// tewake checks out and snapshots through the user's git directory, with an
// index that lies beside the workspace.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/redact"
)

// Leases records who has which workspace, atomically across processes.
type Leases interface {
	// Lease returns the workspace that holder has, or else gives it the first
	// free one of that kind, such as "agent-3".
	Lease(run, holder, kind string) (name string, err error)
	Release(run, holder string) error
}

// Kind keeps checks out of the workspaces that agents work in, so that an
// ignored file cannot make them pass.
type Kind string

// The kinds of workspace.
const (
	Agent Kind = "agent"
	Check Kind = "check"
	// Commit is where the user's hooks run.
	Commit Kind = "commit"
)

// Pool is the workspaces of one repository. It is safe for concurrent use.
type Pool struct {
	// OnKept, if set before the pool is used, is told of all that KeepGitWork saves.
	OnKept func(git.Kept)
	// Masker, if set before the first use, knows the values by which a Snapshot tells private files.
	Masker *redact.Masker

	repo   *git.Repo
	dir    string
	leases Leases

	mu      sync.Mutex
	open    map[string]*Workspace
	holders map[string]lease // by workspace
}

type lease struct{ run, holder string }

// NewPool returns the pool in dir, an absolute path that need not exist yet.
func NewPool(repo *git.Repo, dir string, leases Leases) *Pool {
	return &Pool{repo: repo, dir: dir, leases: leases, open: map[string]*Workspace{}, holders: map[string]lease{}}
}

// Lease returns holder's workspace, which is a free one of that kind if it had
// none. Nothing is done on disk before Checkout.
func (p *Pool) Lease(run, holder string, kind Kind) (*Workspace, error) {
	name, err := p.leases.Lease(run, holder, string(kind))
	if err != nil {
		return nil, fmt.Errorf("lease a workspace: %w", err)
	}
	if err := requireName(name); err != nil {
		return nil, err
	}
	w := p.Open(name)
	p.mu.Lock()
	defer p.mu.Unlock()
	if now := (lease{run, holder}); p.holders[name] != now {
		p.holders[name] = now
		w.kind, w.lease = kind, now
		w.forget() // another process may have had it in between
	}
	return w, nil
}

// Release frees holder's workspace, if it has one. The files stay, to speed up
// the next Checkout.
func (p *Pool) Release(run, holder string) error {
	var freed []*Workspace
	p.mu.Lock()
	for name, held := range p.holders {
		if held == (lease{run, holder}) {
			delete(p.holders, name)
			p.open[name].forget()
			freed = append(freed, p.open[name])
		}
	}
	p.mu.Unlock()
	for _, w := range freed {
		_ = w.removeTemp() // the next holder empties what is left, and says why if it cannot
	}
	if err := p.leases.Release(run, holder); err != nil {
		return fmt.Errorf("release a workspace: %w", err)
	}
	return nil
}

// Open returns the named workspace without leasing it: the same value each time.
func (p *Pool) Open(name string) *Workspace {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.open[name] == nil {
		p.open[name] = newWorkspace(p.repo, name, p.Path(name), filepath.Join(p.Path(name), "work"))
		p.open[name].onKept = p.reportKept
		p.open[name].masker = p.Masker
	}
	return p.open[name]
}

func (p *Pool) reportKept(kept git.Kept) {
	if p.OnKept != nil {
		p.OnKept(kept)
	}
}

// Path returns the folder that holds everything of the named workspace: its
// Dir, Inputs and Scratch, and what tewake notes about it.
func (p *Pool) Path(name string) string { return filepath.Join(p.dir, name) }

// List returns the names of the workspaces on disk, sorted.
func (p *Pool) List() ([]string, error) {
	entries, err := os.ReadDir(p.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("list workspaces: %w", err)
	}
	var names []string
	for _, e := range entries {
		if e.IsDir() {
			names = append(names, e.Name())
		}
	}
	return names, nil
}

// Remove deletes the named workspace, which nobody may be using.
func (p *Pool) Remove(name string) error {
	if err := requireName(name); err != nil {
		return err
	}
	if err := p.Open(name).KeepGitWork(context.Background()); err != nil {
		return err
	}
	// The notes go first, so that half a workspace never passes for a whole one.
	if err := p.Open(name).discard(); err != nil {
		return fmt.Errorf("remove workspace %s: %w", name, err)
	}
	if err := removeAll(p.Path(name)); err != nil {
		return fmt.Errorf("remove workspace %s: %w", name, err)
	}
	return nil
}

func requireName(name string) error {
	if !fs.ValidPath(name) || name == "." || strings.Contains(name, "/") {
		return fmt.Errorf("%q cannot name a workspace", name)
	}
	return nil
}
