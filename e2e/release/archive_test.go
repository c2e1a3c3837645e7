//go:build e2e

package release_test

import (
	"crypto/sha256"
	"debug/buildinfo"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
)

const thisMachine = runtime.GOOS + "_" + runtime.GOARCH

func TestInstallFromAnArchive(t *testing.T) {
	t.Parallel()
	dist, version := snapshot(t)
	targets := []string{"linux_amd64", "linux_arm64", "darwin_amd64", "darwin_arm64"}
	if testing.Short() {
		targets = []string{thisMachine}
	}
	for _, target := range targets {
		archive := filepath.Join(dist, fmt.Sprintf("tewake_%s_%s.tar.gz", version, target))
		wantAll(t, "checksums.txt", read(t, dist, "checksums.txt"), fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(read(t, archive))), filepath.Base(archive)))
		u := newUser(t)
		u.types(`mkdir -p ~/.local && tar -xzf "$1" -C ~/.local`, archive)
		u.hasProgramFor(target)
		wantAll(t, "the licence", read(t, u.prefix, "share/doc/tewake/LICENSE"), "MIT")
		wantAll(t, "the docs", read(t, u.prefix, "share/doc/tewake/docs/reference.md"), "## tewake run")
		u.hasManPages()
		if target == thisMachine {
			u.hasCompletions()
			u.triesTheDemo("v" + version)
		}
	}
}

// snapshot has goreleaser build the archives. Under -short it builds only this
// machine's, and without the settings that would compile every package anew.
func snapshot(t *testing.T) (dist, version string) {
	t.Helper()
	var config map[string]any
	must(t, yaml.Unmarshal([]byte(read(t, checkout, ".goreleaser.yaml")), &config))
	dist = filepath.Join(t.TempDir(), "dist")
	config["dist"] = dist
	if testing.Short() {
		build := config["builds"].([]any)[0].(map[string]any)
		build["targets"] = []string{thisMachine}
		delete(build, "env")
		delete(build, "flags")
	}
	changed, err := yaml.Marshal(config)
	must(t, err)
	file := filepath.Join(t.TempDir(), "goreleaser.yaml")
	must(t, os.WriteFile(file, changed, 0o644))
	run(t, checkout, os.Environ(), filepath.Join(checkout, ".tools/bin/goreleaser"), "release", "--snapshot", "--timeout=80m", "--config", file)

	var metadata struct{ Version string }
	must(t, json.Unmarshal([]byte(read(t, dist, "metadata.json")), &metadata))
	return dist, metadata.Version
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(content)
}

func (u user) hasProgramFor(target string) {
	u.t.Helper()
	info, err := buildinfo.ReadFile(filepath.Join(u.prefix, "bin", "tewake"))
	must(u.t, err)
	system, architecture, _ := strings.Cut(target, "_")
	wantAll(u.t, "the build", info.String(), "GOOS="+system, "GOARCH="+architecture)
	if !testing.Short() {
		wantAll(u.t, "the build", info.String(), "CGO_ENABLED=0", "-trimpath=true")
	}
	if strings.Contains(info.String(), "md2man") {
		u.t.Error("the generator of man pages is linked into the program")
	}
}

// hasManPages has groff format the page of each command in the reference.
func (u user) hasManPages() {
	u.t.Helper()
	commands := regexp.MustCompile(`(?m)^## (tewake.*)$`).FindAllStringSubmatch(read(u.t, checkout, "docs/reference.md"), -1)
	if len(commands) == 0 {
		u.t.Fatal("the reference has no command")
	}
	dir := filepath.Join(u.prefix, "share/man/man1")
	format := []string{"groff", "-man", "-Tutf8", "-Kutf8", "-wmac", "-wsyntax", "-wescape", "-P-cbou", "-rLL=200n", "-rHY=0"}
	var names []string
	for _, command := range commands {
		name := strings.ReplaceAll(command[1], " ", "-")
		format, names = append(format, name+".1"), append(names, name+" - ")
	}
	pages := run(u.t, dir, os.Environ(), format...)
	wantAll(u.t, "the manual", pages, append(names, "SYNOPSIS", "--budget-usd")...)
	if complaint := regexp.MustCompile(`(?m)^troff:.*`).FindString(pages); complaint != "" {
		u.t.Error(complaint)
	}
}

func (u user) hasCompletions() {
	u.t.Helper()
	for shell, file := range map[string]string{
		"bash": "bash-completion/completions/tewake", "zsh": "zsh/site-functions/_tewake", "fish": "fish/vendor_completions.d/tewake.fish",
	} {
		if read(u.t, u.prefix, "share", file) != u.types("tewake completion "+shell) {
			u.t.Errorf("share/%s is not what `tewake completion %s` prints", file, shell)
		}
	}
	// The function stands in for the bash-completion package, which splits the line.
	offered := u.types(`set +e
		. ~/.local/share/bash-completion/completions/tewake
		_init_completion() { words=(tewake doc); cword=1; cur=doc; prev=tewake; }
		__start_tewake 2>/dev/null
		echo "${COMPREPLY[@]}"`)
	if offered != "doctor\n" {
		u.t.Errorf("bash completes `tewake doc` to %q", offered)
	}
}
