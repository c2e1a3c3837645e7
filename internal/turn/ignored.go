package turn

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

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

// A claim is how firmly an ignored file belongs to the work.
type claim int

const (
	unclaimed claim = iota // it is probably a by-product
	doubtful               // its author is asked, and it is never dropped in silence
	firm                   // it lands, unless something bars it
)

func (s *ignoredSorter) sort(file workspace.IgnoredFile) {
	if file.Origin == toolchain.Installed {
		s.refuseInstalled(file.Path)
		return
	}
	if !s.written(file.Path) && !glob.Lists(s.declared, file.Path) && !slices.Contains(s.req.Undecided, file.Path) {
		return
	}
	named := s.naming(file)
	if named == unnamed && file.Origin == toolchain.Built {
		s.passOver(file.Path, Ignored) // without reading what may be a large build
		return
	}
	content := s.ws.ReadStart(file.Path)
	barrier := s.barrier(file.Path, content)
	switch claim := claimOf(file, named, content); {
	case claim == unclaimed, named == unnamed && barrier != Ignored:
		s.passOver(file.Path, barrier)
	case claim == firm && barrier == Ignored:
		s.taken = append(s.taken, file.Path)
	default:
		s.lose(file.Path, barrier, content)
	}
}

// A naming is the most direct way in which a task or its author refers to a file.
type naming int

const (
	unnamed   naming = iota
	mentioned        // the task's words have its path, or the plan has the end of it
	covered          // a pattern leads into its ignored folder: web/lib/** does, and web/** does not
	planned          // the plan lists it
	declared         // its author lists it under extra_files
)

func (s *ignoredSorter) naming(file workspace.IgnoredFile) naming {
	leadsIn := func(pattern string) bool {
		return isWithin(path.Clean(pattern), file.Top) && glob.Match([]string{pattern}, file.Path)
	}
	switch {
	case glob.Lists(s.declared, file.Path):
		return declared
	case glob.Lists(s.req.Writes, file.Path):
		return planned
	case slices.ContainsFunc(s.req.Writes, leadsIn), glob.Match(s.declared, file.Path):
		return covered
	case slices.Contains(pathsIn(s.req.Wording), file.Path), glob.EndsIn(s.req.Hints, file.Path):
		return mentioned
	}
	return unnamed
}

func isWithin(name, folder string) bool {
	return strings.HasPrefix(glob.Canonical(name)+"/", glob.Canonical(folder)+"/")
}

// pathsIn returns the words of prose that may be paths.
func pathsIn(prose string) []string {
	words := pathWord.FindAllString(prose, -1)
	for i, word := range words {
		words[i] = strings.TrimPrefix(strings.TrimRight(word, "."), "./")
	}
	return words
}

var pathWord = regexp.MustCompile(`[\w./@+-]+`)

func claimOf(file workspace.IgnoredFile, named naming, content []byte) claim {
	looksWritten := toolchain.LooksWritten(file.Path, content) && !workspace.IsAgentFile(file.Path)
	switch {
	case named == declared:
		return firm
	case named == covered && toolchain.IsByProduct(file.Path), named == unnamed && !looksWritten:
		return unclaimed
	case file.Origin == toolchain.Built: // a plan may list what its build makes
		return doubtful
	case named == planned, named == covered && looksWritten:
		return firm
	case named == mentioned && toolchain.IsSource(file.Path): // other files may be settings that the task only reads
		return firm
	}
	return doubtful
}

// lose notes a file that stays out, with a copy of it unless it is private or not text.
func (s *ignoredSorter) lose(name string, cause Cause, content []byte) {
	loss := Loss{Path: name, Cause: cause}
	isText := utf8.Valid(content) && !bytes.Contains(content, []byte{0})
	if cause != Private && isText && len(content) < workspace.StartBytes && s.savedBytes < maxSavedBytes {
		loss.Text = string(content)
		s.savedBytes += len(content)
	}
	s.lost = append(s.lost, loss)
}

// barrier returns the strongest reason to keep a file out of the commit.
func (s *ignoredSorter) barrier(name string, content []byte) Cause {
	if toolchain.LooksPrivate(name, content) || s.local.Masker.Finds(string(content)) {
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
	for _, name := range text.Union(s.req.Writes, s.declared, pathsIn(s.req.Wording)) {
		if !isWithin(name, folder) || !fs.ValidPath(name) {
			continue
		}
		name = glob.Respell(os.DirFS(s.ws.Dir), name)
		if !s.written(name) {
			continue
		}
		content := s.ws.ReadStart(name)
		if s.barrier(name, content) == Private {
			content = nil
		}
		s.lose(name, Installed, content)
	}
}

func (s *ignoredSorter) passOver(name string, cause Cause) {
	if len(s.incidental) < maxIncidental {
		s.incidental = append(s.incidental, Loss{Path: name, Cause: cause, Incidental: true})
	}
}
