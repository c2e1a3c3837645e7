package config

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/text"
)

// FileName is the name of both the project's file and the user's own.
const FileName = "tewake.yaml"

const maxFileBytes = 64 << 10

// Names holds the names that a file may refer to.
type Names struct {
	Agents   []string // the built-in agents
	Roles    []string // every role
	Required []string // the roles that cannot be skipped
}

// Load returns the defaults, overridden by the user's file and then by that in
// projectRoot. Neither need exist. Maps merge by key and field; checks and
// lists are replaced whole. Every error is a *fault.Input.
// With a fleet, Jobs is 0 unless a file gives it.
func Load(projectRoot string, known Names) (Config, error) { return layered(known, projectRoot) }

// Own is Load without a project.
func Own(known Names) (Config, error) { return layered(known) }

func layered(known Names, projects ...string) (Config, error) {
	d := decoder{config: Default(), known: known}
	d.config.Jobs = 0
	if dir := userDir(); dir != "" {
		if err := d.applyFile(dir, true); err != nil {
			return Config{}, err
		}
	}
	for _, root := range projects {
		if err := d.applyFile(root, false); err != nil {
			return Config{}, err
		}
	}
	if err := d.checkAgents(); err != nil {
		return Config{}, err
	}
	if d.config.Jobs == 0 && d.config.Fleet == (Fleet{}) {
		d.config.Jobs = Default().Jobs
	}
	return d.config, nil
}

// Forges returns the forges of the user's own file.
func Forges(known Names) (map[string]Forge, error) {
	d, dir := decoder{known: known}, userDir()
	if dir == "" {
		return nil, nil
	}
	err := d.applyFile(dir, true)
	return d.config.Forges, err
}

// OwnFile returns the path of the user's own file, which need not exist.
func OwnFile() string { return filepath.Join(cmp.Or(userDir(), "~/.config/tewake"), FileName) }

// userDir returns the folder of the user's own file, or "" if there is no
// home. A relative one is not used: it would let a project pose as the user.
func userDir() string {
	if dir := os.Getenv("XDG_CONFIG_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "tewake")
	}
	if home, err := os.UserHomeDir(); err == nil && filepath.IsAbs(home) {
		return filepath.Join(home, ".config", "tewake")
	}
	return ""
}

// applyFile applies the file in dir, which is the user's own or a project's.
func (d *decoder) applyFile(dir string, own bool) error {
	name := filepath.Join(dir, FileName)
	content, err := readFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return refuseMisnamed(dir)
	}
	if err != nil {
		return err
	}
	root, err := parse(name, content)
	if err != nil {
		return err
	}
	return d.apply(root, own)
}

// readFile returns a file's text, fs.ErrNotExist or a *fault.Input.
func readFile(name string) (string, error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		if target, err := os.Readlink(name); err == nil {
			return "", fault.New("%s is a link to %q, which does not exist", name, target).Remedy("Mend the link or remove it.")
		}
		return "", fs.ErrNotExist
	case err != nil:
		return "", unreadable(err)
	case !info.Mode().IsRegular():
		return "", fault.New("%s is not a regular file", name).Remedy("Replace it with a YAML file, or remove it.")
	case info.Size() > maxFileBytes:
		return "", fault.New("%s is over the limit of %d KiB", name, maxFileBytes>>10).Remedy("Move long scripts to files of their own.")
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return "", unreadable(err)
	}
	return text.Decode(name, data)
}

func unreadable(err error) error {
	return fault.New("read the configuration: %v", err).Remedy("Make the file readable, or remove it.")
}

// refuseMisnamed reports a file in dir that was surely meant to be read.
func refuseMisnamed(dir string) error {
	for _, name := range []string{"tewake.yml", ".tewake.yaml", ".tewake.yml", "Tewake.yaml", "tewake.yaml.txt"} {
		path := filepath.Join(dir, name)
		if _, err := os.Stat(path); err == nil {
			return fault.New("%s is not read: the configuration's name is %s", path, FileName).Remedy("Rename it to %s.", FileName)
		}
	}
	return nil
}
