package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A settingsFile is one in which a tool keeps credentials beside its other settings,
// or one that the tool cannot do without once it exists.
type settingsFile struct {
	// variable moves the file, or a folder around it. Some tools have none.
	variable Variable
	// place is that file or folder by default, and name is the file's path in the folder.
	place, name string
	// withoutSecrets returns the content as it is if there are none.
	withoutSecrets func(content string) string
}

func settingsFiles(env []string) []settingsFile {
	join := filepath.Join
	variable := func(name string) Variable { return Variable{Name: name} }
	home := variable("HOME").Get(env)
	xdg := variable("XDG_CONFIG_HOME")
	config := cmp.Or(xdg.Get(env), join(home, ".config"))
	macConfig := join(home, "Library/Application Support")
	files := []settingsFile{
		{variable("npm_config_userconfig"), cmp.Or(variable("NPM_CONFIG_USERCONFIG").Get(env), join(home, ".npmrc")), "", cleanINI},
		{xdg, config, "pnpm/rc", cleanINI},
		{xdg, config, "pnpm/auth.ini", cleanINI},
		{xdg, config, "pnpm/config.yaml", cleanYAMLOrTOML},
		{Variable{}, join(home, "Library/Preferences/pnpm"), "rc", cleanINI},
		{Variable{}, join(home, "Library/Preferences/pnpm"), "auth.ini", cleanINI},
		{Variable{}, home, ".yarnrc.yml", cleanYAMLOrTOML},
		{Variable{}, home, ".bunfig.toml", cleanYAMLOrTOML},

		{variable("PIP_CONFIG_FILE"), join(home, ".pip/pip.conf"), "", cleanURLs},
		{variable("PIP_CONFIG_FILE"), join(config, "pip/pip.conf"), "", cleanURLs},
		{variable("PIP_CONFIG_FILE"), join(macConfig, "pip/pip.conf"), "", cleanURLs},
		{xdg, config, "uv/uv.toml", cleanYAMLOrTOML},
		{variable("POETRY_CONFIG_DIR"), join(config, "pypoetry"), "auth.toml", nothing},
		{variable("POETRY_CONFIG_DIR"), join(macConfig, "pypoetry"), "auth.toml", nothing},
		{Variable{}, home, ".condarc", cleanURLs},
		{variable("HF_TOKEN_PATH"), join(home, ".cache/huggingface/token"), "", nothing},

		{Variable{Name: "MAVEN_OPTS", Option: "-Duser.home="}, home, ".m2/settings.xml", cleanMaven},
		{variable("GRADLE_USER_HOME"), join(home, ".gradle"), "gradle.properties", cleanProperties},

		{variable("COMPOSER_HOME"), join(home, ".composer"), "auth.json", nothingInJSON},
		{variable("COMPOSER_HOME"), join(config, "composer"), "auth.json", nothingInJSON},
		{variable("BUNDLE_USER_CONFIG"), join(home, ".bundle/config"), "", cleanBundler},
		{Variable{}, home, ".gemrc", cleanURLs},
		{variable("DOTNET_CLI_HOME"), home, ".nuget/NuGet/NuGet.Config", cleanNuGet},
		{variable("CARGO_HOME"), join(home, ".cargo"), "config.toml", cleanYAMLOrTOML},
		{variable("GOENV"), join(config, "go/env"), "", cleanURLs},
		{variable("GOENV"), join(macConfig, "go/env"), "", cleanURLs},

		{variable("GIT_CONFIG_GLOBAL"), join(home, ".gitconfig"), "", cleanGit},
		{xdg, config, "git/config", cleanGit},
		{variable("DOCKER_CONFIG"), join(home, ".docker"), "config.json", cleanDocker},
	}
	for _, file := range slices.Clone(files) {
		if moved := file.variable.Get(env); moved != "" && moved != file.place {
			file.place = moved
			files = append(files, file)
		}
	}
	return files
}

// Settings is the copies of the user's settings files from which the credentials have
// been taken out. With them a tool keeps its mirror or its proxy, and is not logged in.
type Settings struct {
	// Copies holds them by their originals, for a Policy to hide and replace those.
	Copies map[string]string

	variables []Assignment
	folder    string
}

// CopySettings makes the copies in a new folder below parent, if any is needed. It
// leaves out the files that p lets a process read although they are to be hidden.
// env is the user's environment.
func CopySettings(p Policy, env []string, parent string) (Settings, error) {
	s := Settings{Copies: map[string]string{}}
	var copied []settingsFile
	for _, file := range settingsFiles(env) {
		original := filepath.Join(file.place, file.name)
		content, err := os.ReadFile(original)
		if err != nil || !filepath.IsAbs(original) {
			continue
		}
		clean := file.withoutSecrets(string(content))
		hiding := p
		hiding.Hide = []string{original}
		if clean == string(content) || !hiding.Hides(original) {
			continue
		}
		if err := s.write(parent, original, clean); err != nil {
			return Settings{}, errors.Join(fmt.Errorf("copy %s without its credentials: %w", original, err), s.Remove())
		}
		copied = append(copied, file)
	}
	if p.Kind == Namespaces { // where each copy appears in the place of its original
		return s, nil
	}
	for _, file := range copied {
		isInUse := cmp.Or(file.variable.Get(env), file.place) == file.place
		moved := filepath.Join(s.folder, file.place)
		if !isInUse || !file.variable.Takes(moved) {
			continue
		}
		if err := s.linkNeighbours(file); err != nil {
			return Settings{}, errors.Join(fmt.Errorf("copy the settings in %s: %w", file.place, err), s.Remove())
		}
		s.variables = append(s.variables, Assignment{file.variable, moved})
	}
	return s, nil
}

// write puts a copy into the folder, under the whole path of its original.
func (s *Settings) write(parent, original, content string) error {
	if s.folder == "" {
		if err := os.MkdirAll(parent, 0o700); err != nil {
			return err
		}
		folder, err := os.MkdirTemp(parent, "settings-")
		if err != nil {
			return err
		}
		s.folder = folder
	}
	path := filepath.Join(s.folder, original)
	s.Copies[original] = path
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}

// linkNeighbours completes the copy of a folder with links to its other entries.
func (s *Settings) linkNeighbours(file settingsFile) error {
	original := filepath.Join(file.place, file.name)
	for folder := filepath.Dir(original); folder != "/" && Contains(file.place, folder); folder = filepath.Dir(folder) {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			neighbour := filepath.Join(folder, entry.Name())
			err := os.Symlink(neighbour, filepath.Join(s.folder, neighbour))
			if err != nil && !errors.Is(err, fs.ErrExist) {
				return err
			}
		}
	}
	return nil
}

// Env returns env with the variables that lead tools to the copies.
func (s Settings) Env(env []string) []string {
	for _, assignment := range s.variables {
		env = assignment.Set(env, assignment.Value)
	}
	return env
}

// Remove deletes the copies, once no process uses them.
func (s Settings) Remove() error { return os.RemoveAll(s.folder) }
