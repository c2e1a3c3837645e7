package sandbox

import (
	"slices"
	"strings"
)

// Variable is how the environment gives a tool one of its settings.
type Variable struct {
	Name string
	// Option is set if the variable holds a tool's options, as MAVEN_OPTS does. It is
	// what stands before the value there, such as "-Duser.home=".
	Option string
}

// Get returns the value that env gives v, or "".
func (v Variable) Get(env []string) string { return v.In(v.whole(env)) }

// In returns the value that v has if its variable holds whole.
func (v Variable) In(whole string) string {
	if v.Option == "" {
		return whole
	}
	for _, option := range slices.Backward(strings.Fields(whole)) {
		if value, ok := strings.CutPrefix(option, v.Option); ok {
			return value
		}
	}
	return ""
}

// Takes reports whether v can hold value. A tool splits its options at spaces.
func (v Variable) Takes(value string) bool {
	return v.Name != "" && (v.Option == "" || !strings.ContainsAny(value, " \t\n"))
}

// Set returns a copy of env in which v has that value. Other options stay.
func (v Variable) Set(env []string, value string) []string {
	if v.Option != "" {
		value = strings.TrimSpace(v.whole(env) + " " + v.Option + value)
	}
	others := slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return strings.HasPrefix(entry, v.Name+"=") })
	return append(others, v.Name+"="+value)
}

func (v Variable) whole(env []string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, v.Name+"="); ok {
			return value
		}
	}
	return ""
}

// Assignment is a value for a Variable.
type Assignment struct {
	Variable
	Value string
}
