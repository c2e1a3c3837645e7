package design

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
)

// What the user writes in the documents while the run goes on.

// edits is the lines that the user has written in a file.
type edits []string

// bare makes lines comparable whatever a formatter did to them.
func bare(s string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '\t' || r == '-' || r == '*' || r == '_' {
			return -1
		}
		return r
	}, s)
}

func (d *design) noteEdits(seen, theirs designdoc.Files) {
	for _, name := range theirs.Paths() {
		if name == designdoc.BlackboardFile || designdoc.Generated(theirs[name]) != designdoc.Generated(seen[name]) {
			kept := d.s.Report("yours/"+strings.ReplaceAll(path.Base(name), ".", "-")+"-N.md", theirs[name])
			d.s.Remark("tewake writes part of %s itself; it is kept as you left it in %s", path.Join(d.Out, name), kept)
		}
		if designdoc.OwnerOf(name) == "" {
			continue
		}
		d.s.Say(journal.Info, "your edits to %s are part of the design", path.Join(d.Out, name))
		old, lines := map[string]bool{"": true}, d.theirs[name]
		for line := range strings.SplitSeq(seen[name]+"\n"+designdoc.Generated(theirs[name]), "\n") {
			old[bare(line)] = true
		}
		for line := range strings.SplitSeq(theirs[name], "\n") {
			if !old[bare(line)] {
				lines = append(lines, line)
			}
		}
		d.theirs[name] = lines
	}
}

// noteIDs finds the IDs that the user has deleted, and has the FRs that they have
// added designed: no role has said which documents those affect.
func (d *design) noteIDs(seen, theirs designdoc.Files) {
	if len(theirs) == 0 {
		return
	}
	changes := engine.Do(d.s, "their-ids", func(*engine.Scope) designdoc.Changes {
		after, _ := designdoc.New(seen.With(theirs), d.Out) // its IDs hold, even if its blackboard does not
		return after.Since(d.set)
	})
	d.dropped = append(slices.DeleteFunc(d.dropped, func(id string) bool { return slices.Contains(changes.Added, id) }), changes.Removed...)
	for _, id := range changes.Added {
		for _, owner := range []string{designdoc.ByDatabase, designdoc.ByInventory, designdoc.ByAPI} {
			if designdoc.KindOf(id) == designdoc.FR && d.hasWritten(stepOf(owner)) {
				d.owe(owner, debt{Text: "The user has added " + id + ". Design what it needs of your documents, if anything."})
			}
		}
	}
}

// undone finds the user's own lines that content no longer has.
func (d *design) undone(name, content string) (problems []string) {
	before, after := bare(d.set.Files[name]), bare(content)
	for _, line := range d.theirs[name] {
		if strings.Contains(before, bare(line)) && !strings.Contains(after, bare(line)) {
			problems = append(problems, fmt.Sprintf("%s: the user wrote this line, so put it back as it was: %s (if it is at fault, say so in your summary, for the user to mend)",
				path.Join(d.Out, name), line))
		}
	}
	return problems
}
