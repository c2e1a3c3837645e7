package git

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// keptRefs holds what people made in borrowing repositories. tewake never deletes one.
const keptRefs = "refs/tewake-kept/"

// Kept is something that KeepWork has saved.
type Kept struct {
	What string // such as "the branch side"
	Ref  string // its full name in the user's repository
	// Submodule is the path of the submodule whose clone has Ref, if it is not the project's own repository.
	Submodule string
}

// work is a ref, a stash or a detached commit of a borrowing repository.
type work struct {
	kind string // "branch", "tag", "ref", "stash" or "commit"
	name string // empty for a stash and a commit
	ref  string // its full name there, if it has a name
	id   string
}

func (w work) String() string {
	if w.name == "" {
		return "the " + w.kind + " " + Short(w.id)
	}
	return "the " + w.kind + " " + w.name
}

var notOfARef = regexp.MustCompile(`[^\pL\pN_]+`)

// keptAs returns a name that holds the ID, so that no other work ever takes its place.
func (w work) keptAs(run string) string {
	const mostRunes = 50
	label := []rune(notOfARef.ReplaceAllString(w.kind+"-"+w.name, "-"))
	label = label[:min(len(label), mostRunes)]
	return keptRefs + run + "/" + strings.TrimSuffix(string(label), "-") + "-" + Short(w.id)
}

// KeepWork saves the branches, tags, stashes and detached commits that only the borrowing
// repository with the git directory dir has, under refs/tewake-kept/RUN/. base is the
// commit that it was made at. What was saved before is not returned again.
func (r *Repo) KeepWork(ctx context.Context, dir, run, base string) ([]Kept, error) {
	found, err := r.existing(ctx, dir, readWork(dir))
	if err != nil || len(found) == 0 {
		return nil, err
	}
	listed, err := r.git(ctx, "for-each-ref", "--format=%(objectname) %(refname)")
	if err != nil {
		return nil, err
	}
	users := parseRefs(listed)
	// What these reach is safe. Pins are not among them, since `tewake clean` frees those.
	safe := []string{base}
	for ref, id := range users {
		if !strings.HasPrefix(ref, "refs/tewake/") {
			safe = append(safe, id)
		}
	}

	var kept []Kept
	for _, w := range found {
		ref := w.keptAs(run)
		if users[ref] == w.id || users[w.ref] == w.id {
			continue
		}
		// A name of its own is worth keeping even where its commits are safe.
		if w.kind == "commit" || w.kind == "branch" && users[w.ref] != "" {
			walk := call{args: []string{"rev-list", "--max-count=1", "--ignore-missing", "--stdin"}, stdin: w.id + "\n" + excluding(safe)}
			unsafe, err := r.run(ctx, withObjectsOf(dir, walk))
			if err != nil {
				return kept, err
			}
			if unsafe == "" {
				continue
			}
		}
		if err := r.Import(ctx, dir, []string{w.id}, safe...); err != nil {
			return kept, fmt.Errorf("%s: %w", w, err)
		}
		if _, err := r.run(ctx, call{finish: true, args: []string{"update-ref", "--no-deref", ref, w.id}}); err != nil {
			return kept, err
		}
		users[ref], safe = w.id, append(safe, w.id)
		kept = append(kept, Kept{What: w.String(), Ref: ref})
	}
	return kept, nil
}

// existing returns those of found whose objects are there.
func (r *Repo) existing(ctx context.Context, dir string, found []work) ([]work, error) {
	found = slices.DeleteFunc(found, func(w work) bool { return requireIDs(w.id) != nil })
	if len(found) == 0 {
		return nil, nil
	}
	var ids []string
	for _, w := range found {
		ids = append(ids, w.id)
	}
	out, err := r.run(ctx, withObjectsOf(dir, call{args: []string{"cat-file", "--batch-check=%(objectname)"}, stdin: join(ids, "\n")}))
	present := map[string]bool{}
	for _, line := range lines(out) { // that of an absent object ends in "missing"
		present[line] = true
	}
	return slices.DeleteFunc(found, func(w work) bool { return !present[w.id] }), err
}

// parseRefs reads lines of an ID and a ref's name, as packed-refs has them.
func parseRefs(text string) map[string]string {
	refs := map[string]string{}
	for _, line := range lines(text) {
		if id, ref, _ := strings.Cut(line, " "); strings.HasPrefix(ref, "refs/") {
			refs[ref] = id
		}
	}
	return refs
}

// leftDetached matches the line of HEAD's reflog for a checkout that left a detached commit.
var leftDetached = regexp.MustCompile(`\tcheckout: moving from ([0-9a-f]{40,64}) to `)

// readWork lists what the files of a git directory name, with detached commits last.
// A directory that is gone has nothing.
func readWork(dir string) []work {
	root, err := os.OpenRoot(filepath.Dir(dir))
	if err != nil {
		return nil
	}
	defer root.Close()                                //nolint:errcheck // only read
	files, _ := fs.Sub(root.FS(), filepath.Base(dir)) // the name is valid
	read := func(name string) string {
		if info, err := fs.Stat(files, name); err != nil || !info.Mode().IsRegular() {
			return ""
		}
		content, _ := fs.ReadFile(files, name) // git could not read it either
		return strings.TrimSpace(string(content))
	}

	refs := parseRefs(read("packed-refs"))
	for _, ref := range regularFiles(files, "refs") {
		refs[ref] = read(ref)
	}
	var found []work
	for _, ref := range slices.Sorted(maps.Keys(refs)) {
		w := work{kind: "ref", name: ref, ref: ref, id: refs[ref]}
		if name, ok := strings.CutPrefix(ref, heads); ok {
			w.kind, w.name = "branch", name
		} else if name, ok := strings.CutPrefix(ref, "refs/tags/"); ok {
			w.kind, w.name = "tag", name
		} else if ref == "refs/stash" {
			w = work{kind: "stash", id: w.id}
		} else if strings.HasPrefix(ref, "refs/remotes/") {
			continue
		}
		found = append(found, w)
	}
	for _, line := range lines(read("logs/refs/stash")) { // the older stashes are only here
		if fields := strings.Fields(line); len(fields) > 1 {
			found = append(found, work{kind: "stash", id: fields[1]})
		}
	}

	worktreeHeads, _ := fs.Glob(files, "worktrees/*/HEAD") // the pattern is sound
	for _, head := range append([]string{"HEAD"}, worktreeHeads...) {
		found = append(found, work{kind: "commit", id: read(head)})
	}
	for _, match := range slices.Backward(leftDetached.FindAllStringSubmatch(read("logs/HEAD"), -1)) {
		found = append(found, work{kind: "commit", id: match[1]})
	}
	return found
}
