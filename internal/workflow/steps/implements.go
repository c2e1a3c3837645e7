package steps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/planfile"
)

// A task implements the requirements whose IDs it names, which holds for every
// shape of plan.

// Implemented returns those of requirements that a task names.
func Implemented(t planfile.Task, requirements []string) []string {
	if len(requirements) == 0 {
		return nil
	}
	named := designdoc.IDs(t.Title + "\n" + t.Description + "\n" + t.DoneWhen)
	return slices.DeleteFunc(slices.Clone(requirements), func(id string) bool { return !slices.Contains(named, id) })
}

// Covers finds the requirements that no task names.
func Covers(tasks []planfile.Task, requirements []string) error {
	left := slices.Clone(requirements)
	for _, t := range tasks {
		done := Implemented(t, left)
		left = slices.DeleteFunc(left, func(id string) bool { return slices.Contains(done, id) })
	}
	if len(left) == 0 {
		return nil
	}
	return fmt.Errorf("no task names %s; each requirement needs one with its ID in the title or the description", strings.Join(left, ", "))
}

// ImplementsKey is the key of a commit's trailer that lists requirements.
const ImplementsKey = "Implements"

// ImplementsTrailer returns that trailer, or "" for no requirements.
func ImplementsTrailer(requirements []string) string {
	if len(requirements) == 0 {
		return ""
	}
	return ImplementsKey + ": " + strings.Join(requirements, ", ")
}
