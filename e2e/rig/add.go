package rig

import (
	"os"
	"path/filepath"

	"github.com/tewake/tewake/e2e/model"
)

// Add installs a further agent in the same account, and points it at a server
// of its own. Agent, Subscribe and Wrap remain about the first.
func (r *Rig) Add(agent string, server *model.Server) {
	r.t.Helper()
	added, ok := registered[agent]
	if !ok {
		r.t.Fatalf("rig: no environment is known for %q", agent)
	}
	program := added.Program()
	if _, err := os.Lstat(filepath.Join(r.Bin, program)); err == nil {
		r.t.Fatalf("rig: %s is installed already, and its settings can name only one server", program)
	}
	r.link(program, r.Installed("bin/"+program))

	first := r.Agent
	r.Agent = added // for Setup to see
	added.Setup(r, server.URL)
	r.Agent = first
}
