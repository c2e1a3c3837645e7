package planfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tewake/tewake/internal/glob"
)

// wording holds the words of the steps in one language.
type wording struct{ step, files, isNew, landmark, blockers, none, doneWhen string }

var (
	english  = wording{"Step", "Files", "new", "Landmark", "Blocked by", "none", "Done when"}
	japanese = wording{"ステップ", "ファイル", "新規", "目印", "依存", "なし", "完了条件"}
)

// Steps writes tasks, whose IDs are numbers, as the body of a plan's section
// "## 3. Steps" or, if language is "ja", "## 3. 手順". Read gives back the Normal
// form of each, less its Hints.
func Steps(tasks []Task, language string) string {
	w := english
	if language == "ja" {
		w = japanese
	}
	gists := make(map[string]string, len(tasks))
	for _, t := range tasks {
		gists[t.ID] = gist(normalLine(t.Title))
	}
	blocks := make([]string, len(tasks))
	for i, t := range tasks {
		blocks[i] = w.block(Normal(t), gists)
	}
	return strings.Join(blocks, "\n")
}

func (w wording) block(t Task, gists map[string]string) string {
	var b strings.Builder
	b.WriteString("### ")
	if t.Done {
		b.WriteString("[x] ")
	}
	if strings.HasPrefix(t.Title, `\`) || tickPattern().MatchString(t.Title) {
		t.Title = `\` + t.Title
	}
	fmt.Fprintf(&b, "%s %s: %s\n\n", w.step, t.ID, t.Title)
	if len(t.Files) > 0 {
		fmt.Fprintf(&b, "- %s: %s\n", w.files, listCell(t.Files, func(file string) string {
			if slices.Contains(t.New, file) {
				return codeSpan(file) + " (" + w.isNew + ")"
			}
			return codeSpan(file)
		}))
	}
	for _, l := range t.Landmarks {
		place := ""
		if l.File != "" {
			place = codeSpan(l.File) + " → "
		}
		fmt.Fprintf(&b, "- %s: %s%s\n", w.landmark, place, codeSpan(l.Text))
	}
	blockers := make([]string, len(t.BlockedBy))
	for i, id := range t.BlockedBy {
		blockers[i] = strings.TrimSuffix(id+" ("+gists[id]+")", " ()")
	}
	fmt.Fprintf(&b, "- %s: %s\n", w.blockers, cmp.Or(strings.Join(blockers, ", "), w.none))
	if t.DoneWhen != "" {
		fmt.Fprintf(&b, "- %s: %s\n", w.doneWhen, optionalCell(t.DoneWhen))
	}
	if t.Description != "" {
		b.WriteString("\n" + t.Description + "\n")
	}
	return b.String()
}

// gist returns the first words of a title. Beside a blocker's number, it shows
// when the steps were renumbered and the blocker was not.
func gist(title string) string {
	words := strings.FieldsFunc(title, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-/", r)
	})
	return strings.Join(words[:min(len(words), 6)], " ")
}

// Normal returns t as it reads back from Steps: texts but the description on one
// line, the description through Prose, paths clean, no repeats, and New in the
// order of Files and part of it. A landmark with no text is dropped, and one with
// no file gets the task's, if there is just one. Normal is idempotent.
func Normal(t Task) Task {
	t.Title, t.DoneWhen = normalLine(t.Title), normalLine(t.DoneWhen)
	t.Description = strings.TrimSpace(Prose(t.Description))
	t.BlockedBy = unique(append([]string(nil), t.BlockedBy...))
	created := normalPaths(t.New)
	t.Files, t.New = normalPaths(slices.Concat(t.Files, created)), nil
	for _, file := range t.Files {
		if slices.Contains(created, file) {
			t.New = append(t.New, file)
		}
	}
	var landmarks []Landmark
	for _, l := range t.Landmarks {
		// Tabs stay, since the text has to be found in the file.
		l = Landmark{normalPath(l.File), strings.TrimSpace(strings.ReplaceAll(withoutControls(l.Text), "\n", " "))}
		if l.File == "" && len(t.Files) == 1 {
			l.File = t.Files[0]
		}
		if l.Text != "" {
			landmarks = append(landmarks, l)
		}
	}
	t.Landmarks, t.outlined = landmarks, len(t.Files) > 0
	return t
}

func normalLine(s string) string { return oneLine(withoutControls(s)) }

func normalPaths(paths []string) []string {
	var normal []string
	for _, p := range paths {
		if p = normalPath(p); p != "" {
			normal = append(normal, p)
		}
	}
	return unique(normal)
}

// normalPath leaves a path that cannot be cleaned for Validate to refuse.
func normalPath(p string) string {
	for {
		p = normalLine(p)
		cleaned, err := glob.Clean(p)
		if err != nil || cleaned == p {
			return p
		}
		p = cleaned
	}
}
