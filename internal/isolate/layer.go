package isolate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A layer is a virtualenv that holds no packages at first, and finds those of the
// user's environment behind its own. Installers write into the layer, and pip, uv
// and Poetry do not remove what lies outside it.
type layer struct {
	*interpreter
	hook hook
}

// layerMark is the file that tells a layer from another virtualenv. It holds the
// digest of the interpreter and the commit that the layer was made for.
const layerMark = "tewake-layer"

// write makes the folder name in parent the layer of ws. What was installed into it
// stays for the same commit, and for as long as a set-up holds.
func (l layer) write(parent, name string, ws Workspace) error {
	if err := os.MkdirAll(parent, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(parent) // which no link of an agent's can leave
	if err != nil {
		return err
	}
	defer root.Close() //nolint:errcheck // only a handle
	dir := filepath.Join(parent, name)

	mark, _ := root.ReadFile(path.Join(name, layerMark)) // a new layer has none
	digest, commit, _ := strings.Cut(string(mark), " ")
	isNew := digest != l.digest() || commit != ws.Commit && !ws.SetUp
	if isNew {
		commit = ws.Commit
		if err := root.RemoveAll(name); err != nil {
			return err
		}
	}
	if err := root.MkdirAll(path.Join(name, "bin"), 0o755); err != nil {
		return err
	}
	for _, python := range l.names() {
		err := root.Symlink(l.Base, path.Join(name, "bin", python))
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	files := []file{
		{".gitignore", "*\n", 0o644},
		{layerMark, l.digest() + " " + commit, 0o644},
		{"pyvenv.cfg", fmt.Sprintf("home = %s\ninclude-system-site-packages = false\nversion = %s\n", filepath.Dir(l.Base), l.Version), 0o644},
		{path.Join(l.Library, hookModule), l.hook.source, 0o644},
		// Python reads these files in the order of their names, so what is installed into the layer comes first.
		{path.Join(l.Library, "zzz_tewake.pth"), l.pathFile(), 0o644},
	}
	files = append(files, l.missingPrograms(dir)...)
	if err := writeFiles(dir, files); err != nil || !isNew {
		return err
	}
	// A Makefile's rule for the virtualenv must find it out of date, as in a fresh clone.
	longAgo := time.Unix(1, 0)
	for _, f := range files {
		err = errors.Join(err, root.Chtimes(path.Join(name, f.name), longAgo, longAgo))
	}
	return errors.Join(err, root.Chtimes(name, longAgo, longAgo))
}

// names returns what the interpreter is called: python, python3 and such as python3.12.
func (i *interpreter) names() []string {
	minor := strings.TrimSuffix(i.Version, path.Ext(i.Version))
	return []string{"python", "python3", "python" + minor}
}

// pathFile returns the .pth file that adds the user's packages. It names each folder
// on a line of its own, by which pip knows to leave it out of an isolated build.
func (l layer) pathFile() string {
	lines := slices.Clone(l.Sites)
	if l.PipWheel != "" {
		lines = append(lines, l.PipWheel)
	}
	var quoted []string
	for _, site := range l.Sites {
		quoted = append(quoted, strconv.QuoteToASCII(site))
	}
	lines = append(lines, "import _tewake; _tewake.add_user_packages(["+strings.Join(quoted, ", ")+"])")
	return strings.Join(lines, "\n") + "\n"
}

// missingPrograms returns the layer's version of each of the user's programs that
// is not in dir yet. None is a link, through which an installer could write.
func (l layer) missingPrograms(dir string) []file {
	python := filepath.Join(dir, "bin", "python")
	const pip = "import runpy\nrunpy.run_module('pip', run_name='__main__', alter_sys=True)\n"
	activate := "export VIRTUAL_ENV=" + quote(dir) + "\nexport PATH=\"$VIRTUAL_ENV/bin:$PATH\"\ndeactivate() { :; }\n"
	all := []file{
		{"bin/activate", activate, 0o644},
		{"bin/pip", script(python, pip), 0o755},
		{"bin/pip3", script(python, pip), 0o755},
	}
	for _, p := range l.programs {
		content := forwarder(p.path)
		if p.source != "" {
			content = script(python, p.source)
		}
		all = append(all, file{"bin/" + filepath.Base(p.path), content, 0o755})
	}
	var missing []file
	seen := map[string]bool{}
	for _, f := range all {
		_, err := os.Lstat(filepath.Join(dir, f.name))
		if err != nil && !seen[f.name] {
			missing = append(missing, f)
		}
		seen[f.name] = true
	}
	return missing
}

// script returns a program that runs source with python.
func script(python, source string) string {
	const longestLine = 127 // of older kernels
	if len(python) < longestLine-len("#!\n") && !strings.ContainsAny(python, " \t") {
		return "#!" + python + "\n" + source
	}
	// Python takes the second line for a comment, since it begins with a form feed and #.
	// For sh that is a word, and the failure to run it is silent.
	return "#!/bin/sh\n\f# 2>/dev/null; exec " + quote(python) + " \"$0\" \"$@\"\n" + source
}
