package isolate

import (
	"bufio"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/text"
)

//go:embed python/probe.py
var probeScript string

// probeTimeout bounds a wrapper that waits for input in place of starting Python.
const probeTimeout = time.Minute

// An interpreter is what the user's Python says about itself.
type interpreter struct {
	// Base is the interpreter itself, outside any virtualenv.
	Base    string `json:"base"`
	Version string `json:"version"`
	// Library is where a virtualenv of it keeps packages, such as lib/python3.12/site-packages.
	Library string `json:"library"`
	// Sites holds the user's folders of packages, in the order of the search.
	Sites []string `json:"sites"`
	// Bins holds the folders of the programs that those packages installed.
	Bins []string `json:"bins"`
	// PipWheel is the copy of pip that comes with Python, if Sites has none.
	PipWheel string `json:"pip_wheel"`

	programs []program
}

// A program is one that was installed into the user's environment.
type program struct {
	path string
	// source is the Python that follows the #! line. It is empty for other programs.
	source string
}

// interpreter returns the user's Python, or nil if there is none that starts.
func (p *userPython) interpreter(ctx context.Context) *interpreter {
	if p.probed {
		return p.found
	}
	search := p.environ.list("PATH")
	python := cmp.Or(findProgram("python3", search), findProgram("python", search))
	if p.prefix != "" {
		python = filepath.Join(p.prefix, "bin", "python")
	}
	if python != "" {
		p.found = p.probe(ctx, python)
	}
	p.probed = ctx.Err() == nil
	return p.found
}

func (p *userPython) probe(ctx context.Context, python string) *interpreter {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, python, "-B", "-c", probeScript)
	command.Dir = p.checkout.root // where pyenv and its like choose the version
	environ := slices.Clone(p.environ)
	environ.unset("PYTHONPATH")
	command.Env = environ
	command.WaitDelay = time.Second
	output, err := command.Output()
	if err != nil {
		return nil // a check that needs this Python will show what is wrong with it
	}
	// A wrapper or a sitecustomize may have printed something first.
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	var found interpreter
	if json.Unmarshal([]byte(lines[len(lines)-1]), &found) != nil || !filepath.IsLocal(found.Library) {
		return nil
	}
	found.findPrograms(exists(p.prefix, "pyvenv.cfg") && p.prefix != "")
	return &found
}

func (i *interpreter) digest() string {
	return text.Digest(slices.Concat([]string{i.Base, i.Version}, i.Sites)...)
}

// findPrograms lists the scripts that this Python runs. If all is set, it lists the
// other programs in the first of Bins too.
func (i *interpreter) findPrograms(all bool) {
	seen := map[string]bool{}
	for index, dir := range i.Bins {
		entries, _ := os.ReadDir(dir) // the folder is made by the first install
		for _, entry := range entries {
			name := entry.Name()
			path := filepath.Join(dir, name)
			if seen[name] || !isProgram(path) {
				continue
			}
			source := i.scriptSource(path)
			if source != "" || all && index == 0 {
				seen[name] = true
				i.programs = append(i.programs, program{path, source})
			}
		}
	}
}

// scriptSource returns the source of a script that an installer wrote for this
// Python, or "" for any other file.
func (i *interpreter) scriptSource(path string) string {
	script, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer script.Close() //nolint:errcheck // only read
	reader := bufio.NewReader(script)
	first, err := reader.ReadSlice('\n')
	command, isScript := strings.CutPrefix(strings.TrimSpace(string(first)), "#!")
	if err != nil || !isScript {
		return ""
	}
	// Where a #! line cannot hold the path, installers write two more lines for sh.
	if command == "/bin/sh" {
		second, _ := reader.ReadString('\n')
		_, err := reader.ReadString('\n')
		if err != nil || !strings.HasPrefix(second, "'''exec' ") {
			return ""
		}
	} else if !i.isOwn(strings.TrimSuffix(strings.TrimSpace(command), " -E")) {
		return ""
	}
	source, err := io.ReadAll(reader)
	if err != nil {
		return ""
	}
	return string(source)
}

// isOwn reports whether python is this interpreter in this environment. A tool that
// pipx installed has the same interpreter in another.
func (i *interpreter) isOwn(python string) bool {
	dir := resolve(filepath.Dir(python))
	isHere := dir == filepath.Dir(i.Base) || slices.ContainsFunc(i.Bins, func(bin string) bool { return resolve(bin) == dir })
	return isHere && resolve(python) == i.Base
}
