package app

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/text"
)

//go:embed skill.md
var skill string

// skillFiles are where Claude Code, Codex and Copilot look for a project's skill.
var skillFiles = []string{".claude/skills/tewake/SKILL.md", ".agents/skills/tewake/SKILL.md", ".github/skills/tewake/SKILL.md"}

// InitSkills writes the skill by which the user's own agent starts tewake, and
// returns the paths from the project's root. It replaces no other text.
func (a *App) InitSkills() ([]string, error) {
	root, err := os.OpenRoot(a.repo.Root) // which a link that came with a clone cannot leave
	if err != nil {
		return nil, err
	}
	defer root.Close() //nolint:errcheck // only a handle
	var missing []string
	for _, name := range skillFiles {
		data, err := root.ReadFile(name)
		if errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, name)
		} else if err != nil {
			return nil, fault.New("%v", err).Remedy("Make %s a folder within the project.", path.Dir(name))
		} else if present, _ := text.Decode(name, data); present != skill {
			return nil, fault.New("%s is there already, with another text", name).Remedy("Keep it, or delete it to have this version's.")
		}
	}
	for _, name := range missing {
		if err := errors.Join(root.MkdirAll(path.Dir(name), 0o777), root.WriteFile(name, []byte(skill), 0o666)); err != nil {
			return nil, fmt.Errorf("write %s: %w", name, err)
		}
	}
	return skillFiles, nil
}
