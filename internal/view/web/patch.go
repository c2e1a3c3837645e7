package web

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/text"
)

// What a page shows of a patch.
const (
	mostPatchBytes = 1 << 20
	mostPatchLines = 5000
)

type patch struct {
	Files   []*patchFile
	Cut     bool
	Problem error
}

type patchFile struct {
	Name           string
	Added, Removed int
	Lines          []patchLine
}

type patchLine struct {
	Kind     string // add, remove, same or note
	Old, New int    // its numbers, or zero
	Text     string
}

// Changes returns what the run has landed.
func (p *page) Changes() patch {
	return p.patchOf(func(w io.Writer) error {
		_, err := p.app.Diff(p.ctx, w, p.ID, git.DiffOptions{})
		return err
	})
}

func (p *page) patchOf(write func(io.Writer) error) patch {
	masker, err := p.app.Masker(p.ID)
	if err != nil {
		return patch{Problem: err}
	}
	return readPatch(masker.String, write)
}

// head keeps the beginning of what is written to it.
type head struct {
	kept []byte
	cut  bool
}

func (h *head) Write(b []byte) (int, error) {
	room := min(len(b), mostPatchBytes-len(h.kept))
	h.kept, h.cut = append(h.kept, b[:room]...), h.cut || room < len(b)
	return len(b), nil
}

// readPatch takes apart the unified diff that write gives.
func readPatch(mask func(string) string, write func(io.Writer) error) patch {
	var h head
	p := patch{Problem: write(&h)}
	p.Cut = h.cut
	var file *patchFile
	var older, newer, shown int
	inHunk := false
	for line := range strings.Lines(mask(string(h.kept))) {
		if shown++; shown > mostPatchLines {
			p.Cut = true
			break
		}
		line = strings.TrimSuffix(line, "\n")
		if names, ok := strings.CutPrefix(line, "diff --git "); ok {
			file, inHunk = &patchFile{Name: newName(names)}, false
			p.Files = append(p.Files, file)
			continue
		}
		if file == nil || line == "" {
			continue
		}
		l := patchLine{Kind: "note", Text: text.Printable(line)}
		switch {
		case strings.HasPrefix(line, "@@ "):
			before, after, _ := strings.Cut(line, " +")
			_, _ = fmt.Sscanf(before, "@@ -%d", &older) // git wrote it
			_, _ = fmt.Sscanf(after, "%d", &newer)
			inHunk = true
		case !inHunk && (strings.HasPrefix(line, "index ") || line[0] == '-' || line[0] == '+'):
			continue
		case !inHunk:
		case line[0] == '+':
			l.Kind, l.New, newer, file.Added = "add", newer, newer+1, file.Added+1
		case line[0] == '-':
			l.Kind, l.Old, older, file.Removed = "remove", older, older+1, file.Removed+1
		case line[0] == ' ':
			l.Kind, l.Old, l.New, older, newer = "same", older, newer, older+1, newer+1
		}
		file.Lines = append(file.Lines, l)
	}
	return p
}

// newName returns the second of "a/NAME b/NAME", either of which git may have quoted.
func newName(names string) string {
	if i := strings.LastIndex(names, ` "b/`); i >= 0 {
		if name, err := strconv.Unquote(names[i+1:]); err == nil {
			return name[len("b/"):]
		}
	}
	if half := len(names) / 2; half > 2 && names[half:] == " b/"+names[2:half] {
		return names[2:half]
	}
	_, name, _ := strings.Cut(names, " b/")
	return name
}
