package isolate

import (
	"path/filepath"
	"slices"
	"strings"
)

// variables is an environment, as entries of the form NAME=value.
type variables []string

func (v variables) get(name string) string {
	for _, entry := range slices.Backward(v) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// list returns the entries of a variable such as PATH.
func (v variables) list(name string) []string { return filepath.SplitList(v.get(name)) }

func (v *variables) unset(name string) {
	*v = slices.DeleteFunc(*v, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
}

func (v *variables) set(name, value string) {
	v.unset(name)
	*v = append(*v, name+"="+value)
}

// prepend puts dirs first in a variable such as PATH.
func (v *variables) prepend(name string, dirs ...string) {
	v.set(name, strings.Join(slices.Concat(dirs, v.list(name)), ":"))
}
