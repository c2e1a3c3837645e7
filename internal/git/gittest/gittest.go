// Package gittest makes real repositories for tests, apart from the machine's
// git configuration. It sets environment variables, so its tests cannot be
// parallel ones.
package gittest

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/git"
)

// Files maps paths to their contents.
type Files map[string]string

// Folder is a checkout, or any folder that git can be run in. Its methods end
// the test when they fail.
type Folder struct {
	Dir string
	t   testing.TB
}

// Isolate hides the machine's git configuration and identity until t ends.
func Isolate(t testing.TB) {
	t.Helper()
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") || name == "EMAIL" {
			t.Setenv(name, "")
			if err := os.Unsetenv(name); err != nil {
				t.Fatal(err)
			}
		}
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("XDG_CONFIG_HOME", t.TempDir()) // git's default ignore file is there
}

// New isolates t and returns a repository on the branch main, with an identity
// and no commit. The flags are for `git init`.
func New(t testing.TB, flags ...string) *Folder {
	t.Helper()
	Isolate(t)
	f := At(t, TempDir(t))
	f.Git(append([]string{"init", "--quiet", "--template=", "--initial-branch=main"}, flags...)...)
	f.Git("config", "user.name", "Test User")
	f.Git("config", "user.email", "user@example.com")
	return f
}

// TempDir is t.TempDir with symbolic links resolved, as git reports paths.
func TempDir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// At returns the Folder for a directory that exists.
func At(t testing.TB, dir string) *Folder { return &Folder{Dir: dir, t: t} }

func (f *Folder) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// Open opens the repository afresh, as a new process would.
func (f *Folder) Open() *git.Repo {
	f.t.Helper()
	repo, err := git.Open(f.t.Context(), f.Dir)
	f.must(err)
	return repo
}

// Git runs git and returns its output without the last newline.
func (f *Folder) Git(args ...string) string {
	f.t.Helper()
	return f.output("git", args...)
}

// Sh runs a script that stops at its first failure, and returns its output
// without the last newline.
func (f *Folder) Sh(script string) string {
	f.t.Helper()
	return f.output("sh", "-ec", script)
}

func (f *Folder) output(program string, args ...string) string {
	f.t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = f.Dir, &stderr
	cmd.Env = append(git.Environ(), "GIT_TRACE=0")
	out, err := cmd.Output()
	if err != nil {
		f.t.Fatalf("%s %q: %v\n%s%s", program, args, err, out, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n")
}

// Write writes files, and the folders that they need.
func (f *Folder) Write(files Files) {
	f.t.Helper()
	for name, content := range files {
		path := filepath.Join(f.Dir, name)
		f.must(os.MkdirAll(filepath.Dir(path), 0o755))
		f.must(os.WriteFile(path, []byte(content), 0o644))
	}
}

// Commit writes files, commits all that has changed, and returns the commit.
func (f *Folder) Commit(message string, files Files) string {
	f.t.Helper()
	f.Write(files)
	f.Git("add", "--all")
	f.Git("-c", "maintenance.auto=false", "commit", "--quiet", "--allow-empty", "--message", message)
	return f.Git("rev-parse", "HEAD")
}

// OnDisk returns every file outside the top .git. A symbolic link reads as
// "-> TARGET".
func (f *Folder) OnDisk() Files {
	f.t.Helper()
	files, root := Files{}, os.DirFS(f.Dir)
	f.must(fs.WalkDir(root, ".", func(path string, e fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path == ".git" && e.IsDir():
			return fs.SkipDir
		case path == ".git", e.IsDir():
			return nil
		case e.Type() == fs.ModeSymlink:
			target, err := fs.ReadLink(root, path)
			files[path] = "-> " + target
			return err
		}
		content, err := fs.ReadFile(root, path)
		files[path] = string(content)
		return err
	}))
	return files
}

// Processes returns the subcommand of each git process that the code under
// test starts while do runs.
func Processes(t testing.TB, do func()) []string {
	t.Helper()
	log := filepath.Join(t.TempDir(), "trace")
	t.Setenv("GIT_TRACE", log)
	do()
	t.Setenv("GIT_TRACE", "0")
	trace, _ := os.ReadFile(log) // absent if none was started
	var started []string
	for line := range strings.Lines(string(trace)) {
		if _, command, ok := strings.Cut(line, "trace: built-in: git "); ok {
			started = append(started, strings.Fields(command)[0])
		}
	}
	return started
}
