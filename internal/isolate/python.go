package isolate

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/tewake/tewake/internal/git"
)

// Python finds a project through files in its environment, not through variables.
// So a workspace gets two things: a layer over the user's environment, which takes
// whatever is installed from the workspace, and a hook that redirects imports.

// A userPython is the environment in which the user runs the project's Python.
type userPython struct {
	checkout *checkout
	environ  variables
	// prefix is the folder of a virtualenv or conda environment. If it is empty,
	// the user has only the interpreter on PATH.
	prefix string
	active bool

	probed bool
	found  *interpreter
}

var pythonManifests = strings.Fields("pyproject.toml setup.py setup.cfg tox.ini requirements.txt environment.yml Pipfile")

// pythonFolders returns the folders of a commit that have a Python manifest.
func pythonFolders(layout git.Layout) []string {
	var dirs []string
	for _, dir := range slices.Concat([]string{"."}, layout.Folders) {
		if slices.ContainsFunc(pythonManifests, func(name string) bool { return layout.Has(path.Join(dir, name)) }) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// findUserPython chooses the active environment, or else the project's own.
func findUserPython(c *checkout, environ variables) *userPython {
	p := &userPython{checkout: c, environ: environ}
	active := []string{environ.get("VIRTUAL_ENV")}
	if environ.get("CONDA_DEFAULT_ENV") != "base" { // which shells activate unasked
		active = append(active, environ.get("CONDA_PREFIX"))
	}
	for _, prefix := range active {
		if filepath.IsAbs(prefix) && hasPython(prefix) {
			p.prefix, p.active = filepath.Clean(prefix), true
			return p
		}
	}
	p.prefix = c.environmentIn(".")
	if p.prefix == "" {
		p.prefix = c.namedCondaEnvironment(environ)
	}
	if p.prefix == "" {
		p.prefix = c.onlyEnvironmentBelow()
	}
	return p
}

func hasPython(prefix string) bool { return isProgram(filepath.Join(prefix, "bin", "python")) }

// environmentIn returns the untracked environment in a folder of the checkout, or "".
func (c *checkout) environmentIn(dir string) string {
	for _, name := range []string{".venv", "venv", "env", ".env", ".conda"} {
		prefix := filepath.Join(c.root, dir, name)
		if !c.head.Has(path.Join(dir, name)) && isPythonEnvironment(prefix) && hasPython(prefix) {
			return prefix
		}
	}
	return ""
}

// onlyEnvironmentBelow returns the environment of a project in a subfolder, if just
// one has any.
func (c *checkout) onlyEnvironmentBelow() string {
	var found []string
	for _, dir := range pythonFolders(c.head) {
		prefix := c.environmentIn(dir)
		if prefix != "" {
			found = append(found, prefix)
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

// namedCondaEnvironment returns the user's environment with the name that
// environment.yml gives, or "". Conda, mamba and micromamba share one list of them.
func (c *checkout) namedCondaEnvironment(environ variables) string {
	var manifest struct {
		Name string `yaml:"name"`
	}
	content := readText(c.root, "environment.yml")
	if content == "" || yaml.Unmarshal([]byte(content), &manifest) != nil {
		return ""
	}
	for prefix := range strings.SplitSeq(readText(environ.get("HOME"), ".conda", "environments.txt"), "\n") {
		if filepath.IsAbs(prefix) && filepath.Base(prefix) == manifest.Name && hasPython(prefix) {
			return prefix
		}
	}
	return ""
}

// readText returns a file without a byte-order mark and with LF line ends, or "".
func readText(elements ...string) string {
	content, _ := os.ReadFile(filepath.Join(elements...)) // each caller can do without it
	return strings.ReplaceAll(strings.TrimPrefix(string(content), "\ufeff"), "\r\n", "\n")
}

// matters reports whether Python needs isolating for a commit.
func (p *userPython) matters(layout git.Layout) bool {
	return p.prefix != "" || len(pythonFolders(layout)) > 0
}

// supplies reports whether a workspace gets program from the user's Python.
func (p *userPython) supplies(ctx context.Context, name string) bool {
	if p.prefix != "" && isProgram(filepath.Join(p.prefix, "bin", name)) {
		return true
	}
	found := p.interpreter(ctx)
	if found == nil {
		return false
	}
	isScript := slices.ContainsFunc(found.programs, func(script program) bool { return filepath.Base(script.path) == name })
	return isScript || slices.Contains(found.names(), name)
}

// isolate changes env so that Python imports from ws and installs only for it.
func (p *userPython) isolate(ctx context.Context, env *variables, ws Workspace, layout git.Layout) error {
	if !p.matters(layout) {
		return nil
	}
	hook, err := p.checkout.writeHook(ws, layout)
	if err != nil {
		return err
	}
	env.prepend("PYTHONPATH", hook.dir)
	// In Poetry's cache, an environment would outlast the workspace and keep dropped
	// dependencies. Here it goes whenever the layer does.
	env.set("POETRY_VIRTUALENVS_PATH", filepath.Join(ws.Private, "python", "poetry"))
	// These send an install past the layer.
	for _, name := range []string{"PIP_USER", "PIP_PREFIX", "PIP_TARGET", "PIP_PYTHON", "UV_SYSTEM_PYTHON"} {
		env.unset(name)
	}

	found := p.interpreter(ctx)
	if found == nil {
		return nil
	}
	if p.prefix != "" && !p.active {
		env.prepend("PATH", filepath.Join(p.prefix, "bin")) // for its programs that are not Python's
	}
	prefix, err := p.provide(env, ws, layout, layer{found, hook})
	if err != nil {
		return err
	}
	env.prepend("PATH", filepath.Join(prefix, "bin"))
	if p.prefix != "" && within(env.get("UV_PYTHON"), p.prefix) {
		env.set("UV_PYTHON", filepath.Join(prefix, "bin", "python"))
	}
	return nil
}

// provide returns the environment that stands for the user's in ws, after making it
// if need be. A virtualenv in the checkout has its counterpart at the same place, so
// that a command such as .venv/bin/pytest works.
func (p *userPython) provide(env *variables, ws Workspace, layout git.Layout, l layer) (string, error) {
	apart := filepath.Join(ws.Private, "python")
	if p.prefix == "" {
		return apart, l.write(ws.Private, "python", ws)
	}
	at, inCheckout := p.checkout.locate(p.prefix)
	if !inCheckout || !exists(p.prefix, "pyvenv.cfg") || layout.Has(at.name) || p.checkout.holdsHome {
		env.set("VIRTUAL_ENV", apart)
		return apart, l.write(ws.Private, "python", ws)
	}

	samePlace := filepath.Join(ws.Dir, at.name)
	if exists(samePlace, "pyvenv.cfg") && !exists(samePlace, layerMark) { // a set-up made it
		env.set("VIRTUAL_ENV", samePlace)
		return samePlace, nil
	}
	beside := func(name string) bool { return layout.Has(path.Join(path.Dir(at.name), name)) }
	switch {
	case beside("uv.lock"):
		// uv makes an environment there, with exactly what is locked.
		env.set("VIRTUAL_ENV", apart)
	case beside("poetry.lock") && !p.active:
		// So does Poetry, unless it finds one activated.
		env.set("POETRY_VIRTUALENVS_IN_PROJECT", "true")
	default:
		env.set("VIRTUAL_ENV", samePlace)
		env.set("UV_VENV_CLEAR", "1") // so that a set-up may make its own there
		return samePlace, l.write(ws.Dir, at.name, ws)
	}
	return apart, l.write(ws.Private, "python", ws)
}
