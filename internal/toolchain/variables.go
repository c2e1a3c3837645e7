package toolchain

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tewake/tewake/internal/sandbox"
)

// A workspaceSetting is a variable that a tool needs in a sandbox.
type workspaceSetting struct {
	// programs is as in a cache. If it is empty, the setting always holds.
	programs string
	name     string
	// option is that of a sandbox.Variable.
	option string
	// value may name $temp and $private of Folders, and other variables.
	value string
}

var workspaceSettings = []workspaceSetting{
	// A daemon has the rights and the view of whoever started it. The user's would work
	// outside the sandbox, and another workspace's could not write in this one.
	{programs: "java", name: "GRADLE_OPTS", option: "-Dorg.gradle.daemon.registry.base=", value: `"$temp/gradle"`},
	{programs: "java", name: "GRADLE_OPTS", option: "-Dorg.gradle.project.kotlin.compiler.execution.strategy=", value: "in-process"},
	{programs: "sccache", name: "SCCACHE_SERVER_UDS", value: "$temp/sccache"},
	{programs: "node bun", name: "NX_DAEMON", value: "false"},
	{programs: "node bun", name: "TURBO_DAEMON", value: "false"},
	{programs: "dotnet", name: "MSBUILDDISABLENODEREUSE", value: "1"},
	{programs: "dotnet", name: "DOTNET_CLI_USE_MSBUILD_SERVER", value: "0"},
	{programs: "dotnet", name: "UseSharedCompilation", value: "false"},
	{programs: "ruby", name: "DISABLE_SPRING", value: "1"},

	// What would be installed for the user is installed for the workspace.
	{programs: "go", name: "GOBIN", value: "$private/installed/bin"},
	{programs: "cargo", name: "CARGO_INSTALL_ROOT", value: "$private/installed"},
	{programs: "uv", name: "UV_TOOL_DIR", value: "$private/installed/uv"},
	{programs: "uv", name: "UV_TOOL_BIN_DIR", value: "$private/installed/bin"},
	{programs: "go cargo uv ruby", name: "PATH", value: "$private/installed/bin:$PATH"},
	// The colon at its end stands for Ruby's own folders.
	{programs: "ruby", name: "GEM_PATH", value: "$GEM_HOME:$GEM_PATH:"},
	{programs: "ruby", name: "GEM_HOME", value: "$private/installed"},

	// If pnpm cannot link from its store, it makes another in the workspace, unless one
	// is named. Version 11 changed the variable.
	{programs: "pnpm", name: "npm_config_store_dir", value: "$PNPM_HOME/store"},
	{programs: "pnpm", name: "pnpm_config_store_dir", value: "$PNPM_HOME/store"},
	// Through a hard link, an edit of a package would reach the user's environments.
	{programs: "uv", name: "UV_LINK_MODE", value: "copy"},
	// Chromium writes there: its crash reports, and the profile of a headless run.
	{name: "CHROME_CONFIG_HOME", value: "$temp/chrome"},
}

// Folders are those that belong to one workspace.
type Folders struct {
	// Dir holds the project's files.
	Dir string
	// Private lasts as long as the workspace, and Temp as long as its commit.
	Private, Temp string
}

// InstalledIn returns the folder in a workspace's private one to which the variables lead
// what would be installed for the user.
func InstalledIn(private string) string { return filepath.Join(private, "installed") }

// Env returns env with the variables that tools need in the sandbox of a workspace.
// One that names a place in the workspace keeps its value.
func (t Tools) Env(env []string, own Folders) []string {
	set := func(v sandbox.Variable, value string) {
		if v.Name == "PATH" || !sandbox.Contains(own.Dir, v.Get(env)) {
			env = v.Set(env, value)
		}
	}
	for _, assignment := range t.variables {
		set(assignment.Variable, assignment.Value)
	}
	folders := map[string]string{"private": own.Private, "temp": own.Temp}
	lookUp := func(name string) string { return cmp.Or(folders[name], sandbox.Variable{Name: name}.Get(env)) }
	for _, setting := range t.settings {
		set(sandbox.Variable{Name: setting.name, Option: setting.option}, os.Expand(setting.value, lookUp))
	}
	if t.needsRuntimeFolder {
		set(sandbox.Variable{Name: "XDG_RUNTIME_DIR"}, makeRuntimeFolder(own.Temp, lookUp("XDG_RUNTIME_DIR")))
	}
	return env
}

// makeRuntimeFolder returns a folder in temp that takes the place of the user's
// XDG_RUNTIME_DIR, in which pnpm, just and ccache write. Links in it lead to the user's
// services, such as Docker and the display.
func makeRuntimeFolder(temp, users string) string {
	const name = "run"
	root, err := os.OpenRoot(temp) // which no link of an agent's can leave
	if err != nil {
		return users
	}
	defer root.Close() //nolint:errcheck // only a handle
	// An earlier process of the workspace may have had all of this made.
	_ = root.Mkdir(name, 0o700)
	entries, _ := os.ReadDir(users) // the user may have none
	for _, entry := range entries {
		if entry.Type() == fs.ModeSocket || slices.Contains([]string{"podman", "pulse", "keyring"}, entry.Name()) {
			_ = root.Symlink(filepath.Join(users, entry.Name()), filepath.Join(name, entry.Name()))
		}
	}
	return filepath.Join(temp, name)
}

// maySign matches git's settings if they turn signing on, or include others that could.
var maySign = regexp.MustCompile(`(?im)^\s*(gpgsign\b|\[include)`)

// unsignedCommits returns the variables that keep git from signing, if the user has it
// do so. The keys are hidden, and a test that makes a commit would fail.
func unsignedCommits(m Machine) []sandbox.Assignment {
	home := m.Getenv("HOME")
	var settings strings.Builder
	for _, file := range []string{
		cmp.Or(m.Getenv("GIT_CONFIG_GLOBAL"), filepath.Join(home, ".gitconfig")),
		filepath.Join(cmp.Or(m.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git/config"),
	} {
		content, _ := os.ReadFile(file) // few users have both
		settings.WriteString(string(content) + "\n")
	}
	if !maySign.MatchString(settings.String()) || !signsEverywhere(m) {
		return nil
	}
	var assignments []sandbox.Assignment
	assign := func(name, value string) {
		assignments = append(assignments, sandbox.Assignment{Variable: sandbox.Variable{Name: name}, Value: value})
	}
	count, _ := strconv.Atoi(m.Getenv("GIT_CONFIG_COUNT")) // it is seldom set
	for _, key := range []string{"commit.gpgSign", "tag.gpgSign"} {
		assign("GIT_CONFIG_KEY_"+strconv.Itoa(count), key)
		assign("GIT_CONFIG_VALUE_"+strconv.Itoa(count), "false")
		count++
	}
	assign("GIT_CONFIG_COUNT", strconv.Itoa(count))
	return assignments
}

// signsEverywhere asks git whether the user's global settings turn signing on.
func signsEverywhere(m Machine) bool {
	cmd := exec.Command("git", "config", "--global", "--includes", "--type=bool", "--get-regexp", `^(commit|tag)\.gpgsign$`)
	cmd.Dir = "/"
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"} {
		if value := m.Getenv(name); value != "" {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	output, _ := cmd.Output() // it fails if neither is set
	return strings.Contains(string(output), " true")
}
