package planfile

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/glob"
	"github.com/tewake/tewake/internal/text"
)

const maxIDBytes = 64

// Validate returns a *fault.Input for the first thing that keeps tasks from
// being built. It is worded for a person and a planning model alike.
func Validate(tasks []Task) error {
	_, err := validate(tasks)
	return err
}

// validate also returns the index of the task at fault.
func validate(tasks []Task) (int, error) {
	if len(tasks) == 0 {
		return 0, fault.New("the plan has no tasks").Remedy("Give it at least one.")
	}
	if len(tasks) > MaxTasks {
		return MaxTasks, fault.New("the plan is over the limit of %d tasks", MaxTasks).Remedy(splitIt)
	}
	spelling := make(map[string]string, len(tasks))
	for i, t := range tasks {
		if err := t.validate(); err != nil {
			return i, err
		}
		// IDs name folders, and macOS tells neither case nor composition apart.
		folded := strings.ToLower(norm.NFC.String(t.ID))
		switch other, taken := spelling[folded]; {
		case taken && other == t.ID:
			return i, fault.New("duplicate task ID %q", t.ID).Remedy("Give each task an ID of its own.")
		case taken:
			return i, fault.New("duplicate task ID: %q and %q differ only in case", other, t.ID).Remedy("Give each task an ID of its own.")
		}
		spelling[folded] = t.ID
	}
	index := indexByID(tasks)
	for i, t := range tasks {
		for _, id := range t.BlockedBy {
			if id == t.ID {
				return i, fault.New("task %s is blocked by itself", t.ID).Remedy("Remove it from its own blockers.")
			}
			if _, ok := index[id]; !ok {
				return i, fault.New("task %s has the unknown blocker %q", t.ID, text.Line(id, maxIDBytes)).
					Remedy("List only IDs of this plan's tasks as blockers, or none.")
			}
		}
	}
	if cycle := findCycle(tasks, index); cycle != nil {
		return index[cycle[0]], fault.New("the blockers form a cycle: %s", spell(cycle)).
			Remedy("Each of these tasks waits for the next. Remove one of the blockers, or merge the tasks.")
	}
	return 0, nil
}

func (t Task) validate() error {
	const shortID = "Give it a short ID, such as 1 or T1."
	switch {
	case strings.TrimSpace(t.ID) == "":
		return fault.New("the task %q has no ID", text.Line(t.Title, 60)).Remedy(shortID)
	case len(t.ID) > maxIDBytes:
		return fault.New("the task ID %q is over the limit of %d bytes", text.Line(t.ID, 40), maxIDBytes).Remedy(shortID)
	case !utf8.ValidString(t.ID) || strings.ContainsFunc(t.ID, isControl):
		return fault.New("the task ID %q holds a control character", t.ID).Remedy(shortID)
	case oneLine(t.Title) == "":
		return fault.New("task %s has no title", t.ID).Remedy("Say in a line what the task delivers.")
	}
	for _, file := range t.Files {
		_, err := glob.Clean(file)
		if cause, ok := errors.AsType[*fault.Input](err); ok {
			return fault.New("task %s: %s", t.ID, cause.Message).Remedy("%s", cause.Hint)
		}
	}
	return nil
}

func isControl(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// spell writes a cycle out, less the middle of a very long one.
func spell(cycle []string) string {
	const ends = 10
	if len(cycle) > 2*ends+1 {
		cycle = slices.Concat(cycle[:ends], []string{"..."}, cycle[len(cycle)-ends:])
	}
	return strings.Join(cycle, " -> ")
}
