package turn

import (
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/sandbox"
	"github.com/tewake/tewake/internal/toolchain"
)

// toolchains is what the user's tools need in every sandbox of a run: their caches,
// and their settings without the credentials.
type toolchains struct {
	once     sync.Once
	err      error
	tools    toolchain.Tools
	settings sandbox.Settings
}

// prepare must succeed before the other methods are used. Only its first call does any work.
func (t *toolchains) prepare(l *Local) error {
	t.once.Do(func() { t.err = t.find(l) })
	return t.err
}

func (t *toolchains) find(l *Local) error {
	workspaces, err := WorkspacesFolder()
	if err != nil {
		return err
	}
	env := proc.Environ()
	machine := toolchain.Machine{
		OS:        runtime.GOOS,
		Getenv:    func(name string) string { return proc.Getenv(env, name) },
		Checkouts: []string{l.Repo.Root, l.Repo.CommonDir},
		Spare:     filepath.Join(workspaces, "toolchains"),
	}
	if main := l.mainCheckout(); main != "" {
		machine.Checkouts = append(machine.Checkouts, main)
	}
	installed := map[string]bool{}
	machine.Installed = func(program string) bool {
		if _, isKnown := installed[program]; !isKnown {
			_, err := proc.LookPath(program, env)
			installed[program] = err == nil
		}
		return installed[program]
	}
	t.tools = toolchain.PrepareTools(machine)
	t.settings, err = sandbox.CopySettings(l.Sandbox.Base, env, machine.Spare)
	return err
}

func (t *toolchains) policy(p sandbox.Policy) sandbox.Policy {
	p.Write = slices.Concat(p.Write, t.tools.Writable)
	p.Hide = slices.Concat(p.Hide, slices.Sorted(maps.Keys(t.settings.Copies)))
	p.Copies = t.settings.Copies
	return p
}

func (t *toolchains) env(env []string, own toolchain.Folders) []string {
	return t.settings.Env(t.tools.Env(env, own))
}
