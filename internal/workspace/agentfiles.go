package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// agentFolders lists what agents read in their folders, which may also hold
// plans, logs and whole worktrees.
var agentFolders = map[string][]string{
	".claude":   {"CLAUDE.md", "settings.json", "settings.local.json", "rules", "agents", "commands", "skills", "hooks", "output-styles"},
	".codex":    {"config.toml", "hooks.json", "hooks", "rules", "agents", "skills"},
	".agents":   {"skills"},
	".gemini":   {"GEMINI.md", "settings.json", "commands", "agents", "skills", "policies"},
	".github":   {"copilot-instructions.md", "instructions", "agents", "prompts", "hooks", "skills", "copilot", "mcp.json"},
	".opencode": {"opencode.json", "opencode.jsonc", "agent", "agents", "command", "commands", "skills"},
}

var (
	instructionFiles = []string{"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md"}
	settingsFiles    = []string{".mcp.json", "opencode.json", "opencode.jsonc"}
	// installedFolders can be huge, and no agent reads them as settings.
	installedFolders = []string{".git", "node_modules", ".venv", "__pycache__"}
)

// instructionDepth is how many folders down instructions are looked for: enough
// for packages/web, while the size of the tree below costs nothing.
const instructionDepth = 2

// IsAgentFile reports whether a path is one that CopyAgentFiles looks for.
func IsAgentFile(name string) bool {
	folder, rest, _ := strings.Cut(name, "/")
	entry, _, _ := strings.Cut(rest, "/")
	return slices.Contains(instructionFiles, path.Base(name)) || slices.Contains(settingsFiles, name) ||
		slices.Contains(agentFolders[folder], entry)
}

// CopyAgentFiles is Copy for the instructions and settings of agents that the
// user keeps untracked. It searches no part of the tree, and starts no process
// unless there is such a file.
func (w *Workspace) CopyAgentFiles(ctx context.Context) error {
	if err := w.copyAgentFiles(ctx); err != nil {
		return fmt.Errorf("copy your agents' instructions and settings to workspace %s: %w", w.Name, err)
	}
	return nil
}

func (w *Workspace) copyAgentFiles(ctx context.Context) error {
	layout, err := w.repo.Layout(ctx, w.held.first())
	if err != nil {
		return err
	}
	places := slices.Concat(settingsFiles, instructionFiles)
	for folder, entries := range agentFolders {
		places = append(places, within(folder, entries)...)
	}
	for _, folder := range layout.Folders {
		if strings.Count(folder, "/") < instructionDepth {
			places = append(places, within(folder, instructionFiles)...)
		}
	}
	var names []string
	for _, place := range places {
		names = append(names, filesAt(w.repo.Root, place, nil)...)
	}
	slices.Sort(names)
	if names = slices.DeleteFunc(slices.Compact(names), layout.Has); len(names) == 0 {
		return nil
	}
	if names, err = w.repo.Untracked(ctx, names); err != nil {
		return err
	}
	return w.copy(names)
}

func within(folder string, entries []string) []string {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = folder + "/" + entry
	}
	return names
}

// filesAt returns the file with that name, or the files in that folder. It
// follows links, as agents do, except to one of the folders above.
func filesAt(root, name string, above []fs.FileInfo) []string {
	info, err := os.Stat(filepath.Join(root, name))
	switch {
	case err != nil:
		return nil
	case info.Mode().IsRegular():
		return []string{name}
	case !info.IsDir() || slices.ContainsFunc(above, func(folder fs.FileInfo) bool { return os.SameFile(folder, info) }):
		return nil
	}
	var names []string
	entries, _ := os.ReadDir(filepath.Join(root, name)) // what cannot be read is no use to an agent either
	for _, e := range entries {
		if !slices.Contains(installedFolders, e.Name()) {
			names = append(names, filesAt(root, name+"/"+e.Name(), append(above, info))...)
		}
	}
	return names
}
