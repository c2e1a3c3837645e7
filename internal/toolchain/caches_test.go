package toolchain

import (
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/sandbox"
)

// newMachine returns one whose home folder has the folders given, with a checkout in
// ~/project. In env, ~ stands for the home folder.
func newMachine(t *testing.T, installed, folders string, env ...string) (m Machine, home string) {
	home = sandbox.Resolve(t.TempDir())
	for folder := range strings.FieldsSeq(folders) {
		if err := os.MkdirAll(filepath.Join(home, folder), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	env = append(env, "HOME=~")
	return Machine{
		OS:     "linux",
		Getenv: func(name string) string { return strings.ReplaceAll(sandbox.Variable{Name: name}.Get(env), "~", home) },
		Installed: func(program string) bool {
			return installed == "all" || slices.Contains(strings.Fields(installed), program)
		},
		Checkouts: []string{filepath.Join(home, "project")},
		Spare:     filepath.Join(home, "spare"),
	}, home
}

func TestWhereToolsKeepTheirCaches(t *testing.T) {
	for name, c := range map[string]struct {
		os, installed, folders, env string
		// Each of these is writable, is not, or is in the environment.
		writable, readOnly, variables string
	}{
		"the user's own": {
			installed: "go node", folders: ".cache/go-build go/bin go/pkg/mod .npm",
			writable: ".cache/go-build go/pkg/mod go/pkg/sumdb .npm", readOnly: "go/bin .cache",
		},
		"one that is missing": {
			installed: "node java", env: "MAVEN_OPTS=-Xmx1g",
			writable: "spare/caches spare/gradle_user_home/caches", readOnly: ".npm .m2 spare/gradle_user_home/init.d",
			variables: "npm_config_cache=~/spare/caches/npm_config_cache,MAVEN_OPTS=-Xmx1g -Dmaven.repo.local=~/spare/caches/maven_opts",
		},
		"of a tool that a set-up installs": {folders: ".cache/uv", writable: ".cache/uv"},
		"moved by a variable":              {installed: "go java", env: "GOPATH=~/a:~/b MAVEN_OPTS=-Dmaven.repo.local=~/jars", writable: "a/pkg/sumdb jars", readOnly: "b"},
		"in the checkout": {
			installed: "node", folders: "project/.npm", env: "npm_config_cache=~/project/.npm",
			readOnly: "project/.npm", variables: "npm_config_cache=~/spare/caches/npm_config_cache",
		},
		"around the checkout": {installed: "uv", env: "UV_CACHE_DIR=~", readOnly: "project .bashrc"},
		"with a folder of PATH": {
			installed: "dart", folders: ".pub-cache/bin", env: "PATH=~/.pub-cache/bin",
			readOnly: ".pub-cache/bin", variables: "PUB_CACHE=~/spare/caches/pub_cache",
		},
		"beside settings and programs": {
			installed: "all", folders: ".cargo .gradle .m2/repository .bundle .local/share/pnpm .local/share/uv/python .cache/pypoetry .dotnet .mix .hex .ccache",
			writable: ".cargo/registry .cargo/.package-cache .gradle/wrapper .m2/wrapper .bundle/cache .local/share/pnpm/store .cache/pypoetry/artifacts",
			readOnly: ".cargo/bin .cargo/config.toml .gradle/init.d .gradle/daemon .m2/settings.xml .bundle/config .local/share/pnpm/pnpm " +
				".local/share/uv/python .cache/pypoetry/virtualenvs .dotnet/tools .mix/archives .hex .ccache",
			variables: "npm_config_store_dir=~/.local/share/pnpm/store,GOBIN=/private/installed/bin",
		},
		"on macOS": {
			os: "darwin", installed: "go pnpm yarn", folders: "Library/Caches/go-build Library/Caches/Yarn Library/pnpm",
			writable: "Library/Caches/go-build Library/Caches/Yarn Library/pnpm/store",
		},
	} {
		t.Run(name, func(t *testing.T) {
			m, home := newMachine(t, c.installed, c.folders, strings.Fields(c.env)...)
			if c.os != "" {
				m.OS = c.os
			}
			tools := PrepareTools(m)
			isWritable := func(name string) bool {
				return slices.ContainsFunc(tools.Writable, func(path string) bool { return sandbox.Contains(path, filepath.Join(home, name)) })
			}
			for name := range strings.FieldsSeq(c.writable) {
				if !isWritable(name) {
					t.Errorf("%s is read-only", name)
				}
			}
			for name := range strings.FieldsSeq(c.readOnly) {
				if isWritable(name) {
					t.Errorf("%s is writable", name)
				}
			}
			env := tools.Env(strings.Fields(strings.ReplaceAll(c.env, "~", home)), Folders{Dir: "/work", Private: "/private", Temp: "/temp"})
			for want := range strings.SplitSeq(strings.ReplaceAll(c.variables, "~", home), ",") {
				if want != "" && !slices.Contains(env, want) {
					t.Errorf("%s is not among %q", want, env)
				}
			}
		})
	}
}

func TestMavenIsGivenNoPathWithASpace(t *testing.T) {
	m, home := newMachine(t, "java", "")
	m.Spare = filepath.Join(home, "my caches")
	tools := PrepareTools(m)
	options := sandbox.Variable{Name: "MAVEN_OPTS"}.Get(tools.Env(nil, Folders{Dir: "/work"}))
	if options != "" || !slices.Contains(tools.Writable, filepath.Join(home, ".m2/repository")) {
		t.Errorf("its options are %q, and writable are %q", options, tools.Writable)
	}
}

func TestUnusedToolsLeaveNothingInTheHomeFolder(t *testing.T) {
	m, home := newMachine(t, "all", "")
	PrepareTools(m)
	if entries, _ := fs.Glob(os.DirFS(home), "*"); !slices.Equal(entries, []string{"spare"}) {
		t.Errorf("it holds %q", entries)
	}
}

func TestVariableThatLeadsIntoTheWorkspaceStays(t *testing.T) {
	m, _ := newMachine(t, "go", "", "GOBIN=~/project/bin", "GOCACHE=~/project/cache")
	env := PrepareTools(m).Env([]string{"GOBIN=/work/bin", "GOCACHE=/work/cache", "PATH=/work/bin"}, Folders{Dir: "/work", Private: "/private"})
	for _, want := range []string{"GOBIN=/work/bin", "GOCACHE=/work/cache", "PATH=/private/installed/bin:/work/bin"} {
		if !slices.Contains(env, want) {
			t.Errorf("%s is not among %q", want, env)
		}
	}
}

func TestRuntimeFolderIsOwnAndLeadsToServices(t *testing.T) {
	m, home := newMachine(t, "", "run/just own", "XDG_RUNTIME_DIR=~/run")
	t.Chdir(home) // since the path of a socket must be short
	docker, err := net.Listen("unix", "run/docker.sock")
	if err != nil {
		t.Fatal(err)
	}
	defer docker.Close() //nolint:errcheck // the test is over
	env := PrepareTools(m).Env([]string{"XDG_RUNTIME_DIR=" + home + "/run"}, Folders{Dir: "/work", Temp: home + "/own"})
	if !slices.Contains(env, "XDG_RUNTIME_DIR="+home+"/own/run") {
		t.Errorf("the environment is %q", env)
	}
	if entries, _ := filepath.Glob("own/run/*"); !slices.Equal(entries, []string{"own/run/docker.sock"}) {
		t.Errorf("it holds %q", entries)
	}
	if _, err := net.Dial("unix", "own/run/docker.sock"); err != nil {
		t.Error(err)
	}
}

func TestMavenRepositoryFromSettings(t *testing.T) {
	m, home := newMachine(t, "java", ".m2 jars")
	const settings = "<settings><!-- <localRepository>/other</localRepository> --><localRepository>${user.home}/jars</localRepository></settings>"
	if err := os.WriteFile(filepath.Join(home, ".m2/settings.xml"), []byte(settings), 0o644); err != nil {
		t.Fatal(err)
	}
	if writable := PrepareTools(m).Writable; !slices.Contains(writable, filepath.Join(home, "jars")) {
		t.Errorf("writable are %q", writable)
	}
}

// BenchmarkPrepareTools is the cost for each command, with every toolchain installed.
func BenchmarkPrepareTools(b *testing.B) {
	home := b.TempDir()
	m := Machine{
		Getenv:    func(name string) string { return map[string]string{"HOME": home}[name] },
		Installed: func(string) bool { return true },
		Spare:     filepath.Join(home, "spare"),
	}
	for b.Loop() {
		PrepareTools(m)
	}
}
