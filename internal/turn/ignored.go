package turn

import (
	"context"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/glob"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
	"github.com/tewake/tewake/internal/workspace"
)

// Bounds on what a turn reports of ignored files, since the journal stores it.
const (
	maxSavedBytes = 4 << 20 // kept of all files
	maxIncidental = 20
)

// takeIgnored has the next snapshot take the ignored files that belong to the
// work, and notes in res what becomes of the others that the turn wrote.
func (l *Local) takeIgnored(ctx context.Context, ws *workspace.Workspace, req Request, res *Result) error {
	files, err := ws.IgnoredFiles(ctx)
	if err != nil {
		return err
	}
	sorter := ignoredSorter{local: l, ws: ws, req: req, declared: declaredIn(res.Value), written: ws.WrittenSinceStart()}
	for _, file := range files {
		sorter.sort(file)
	}
	res.Forced = sorter.taken
	res.Lost = slices.Concat(res.Lost, sorter.lost, sorter.incidental)
	return ws.Include(sorter.taken)
}

// declaredIn returns the patterns that a result lists under extra_files.
func declaredIn(result json.RawMessage) []string {
	var edit role.Edit
	_ = json.Unmarshal(result, &edit) // a result that is missing or of another shape declares nothing
	var patterns []string
	for _, file := range edit.ExtraFiles {
		if pattern, err := glob.Clean(file.Path); err == nil {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

// ignoredSorter decides which ignored files are part of a turn's work.
type ignoredSorter struct {
	local    *Local
	ws       *workspace.Workspace
	req      Request
	declared []string
	written  func(name string) bool

	taken            []string
	lost, incidental []Loss
	savedBytes       int
}

func (s *ignoredSorter) sort(file workspace.IgnoredFile) {
	if file.Origin == toolchain.Installed {
		s.refuseInstalled(file.Path)
		return
	}
	declared := slices.Contains(s.declared, file.Path)
	if !declared && !s.written(file.Path) && !slices.Contains(s.req.Undecided, file.Path) {
		return
	}
	planned := slices.Contains(s.req.Writes, file.Path)
	if file.Origin == toolchain.Built && !declared && !planned {
		s.passOver(file.Path, Ignored)
		return
	}

	content := s.ws.ReadStart(file.Path)
	looksWritten := toolchain.LooksWritten(file.Path, content) && !workspace.IsAgentFile(file.Path)
	wanted := declared || planned || looksWritten && s.mentioned(file)
	barrier := s.barrier(file.Path, content)
	switch {
	case !wanted && (barrier != Ignored || !looksWritten):
		s.passOver(file.Path, barrier)
	// A plan may list what its build makes, so there the agent must declare the file too.
	case barrier == Ignored && (declared || wanted && file.Origin != toolchain.Built):
		s.taken = append(s.taken, file.Path)
	default:
		loss := Loss{Path: file.Path, Cause: barrier}
		if barrier != Private && looksWritten && len(content) < workspace.StartBytes && s.savedBytes < maxSavedBytes {
			loss.Text = string(content)
			s.savedBytes += len(content)
		}
		s.lost = append(s.lost, loss)
	}
}

// mentioned reports whether the task's words, a partial name or a pattern stand
// for the file. A pattern of the plan's counts only if it leads into the ignored
// folder: web/lib/** does, and web/** does not.
func (s *ignoredSorter) mentioned(file workspace.IgnoredFile) bool {
	endsIn := func(hint string) bool { return strings.HasSuffix("/"+file.Path, "/"+hint) }
	leadsIn := func(pattern string) bool {
		return strings.HasPrefix(path.Clean(pattern)+"/", file.Top+"/") && glob.Match([]string{pattern}, file.Path)
	}
	return text.Mentions(s.req.Wording, file.Path) || slices.ContainsFunc(s.req.Hints, endsIn) ||
		slices.ContainsFunc(s.req.Writes, leadsIn) || glob.Match(s.declared, file.Path)
}

// barrier returns the strongest reason to keep a file out of the commit.
func (s *ignoredSorter) barrier(name string, content []byte) Cause {
	if toolchain.LooksPrivate(name, content) || s.local.Masker.String(string(content)) != string(content) {
		return Private
	}
	// Git overwrites an ignored file without asking when a merge brings one of its name.
	if _, err := os.Lstat(filepath.Join(s.local.Repo.Root, name)); err == nil {
		return UsersOwn
	}
	return Ignored
}

// refuseInstalled notes the files in a folder of dependencies that were meant to land.
func (s *ignoredSorter) refuseInstalled(folder string) {
	for _, name := range slices.Concat(s.req.Writes, s.declared) {
		loss := Loss{Path: name, Cause: Installed}
		if strings.HasPrefix(name+"/", folder+"/") && s.written(name) && !slices.Contains(s.lost, loss) {
			s.lost = append(s.lost, loss)
		}
	}
}

func (s *ignoredSorter) passOver(name string, cause Cause) {
	if len(s.incidental) < maxIncidental {
		s.incidental = append(s.incidental, Loss{Path: name, Cause: cause, Incidental: true})
	}
}
