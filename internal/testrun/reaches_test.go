package testrun

import (
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/check"
)

func TestReaches(t *testing.T) {
	files := filesOf(map[string]string{
		"go.mod":               "// a comment\nmodule \"example.com/m\"\n",
		"a/a.go":               `package a; import "example.com/m/b"`,
		"a/a_test.go":          `package a_test; import ("testing"; "example.com/m/a"; "example.com/m/helper")`,
		"a/below/x.go":         `package below`,
		"b/b_windows.go":       `package b; import _ "example.com/m/c"`,
		"b/b_test.go":          `package b; import "example.com/m/far"`,
		"c/c.go":               `package c; import "embed"`,
		"c/templates/main.go":  `package main`,
		"helper/helper.go":     `package helper`,
		"far/far.go":           `package far`,
		"far/testdata/x.go":    `package x`,
		"builds/build_test.go": `package builds; import "os/exec"`,
		"broken/x_test.go":     `package broken; import (`,
		"kit/go.mod":           "module example.com/kit\n",
		"kit/kit.go":           `package kit`,
		"web/app.test.js":      "",
	})
	for _, c := range []struct {
		test, changed string
		want          bool
	}{
		{"a", "", false},
		{"a", "far/far.go", false},
		{"a", "b/b_test.go", false},
		{"a", "far/far.go a/a_test.go", true},
		{"a", "b/new.go", true},
		{"a", "c/c.go", true},
		{"a", "helper/helper.go", true},
		{"a", "a/below/x.go", true},
		{"a", "c/templates/main.go", true},
		{"a", "far/testdata/x.go", true},
		{"a", "go.mod", true},
		{"a", "README.md", true},
		{"a", "deleted/x.go", true},
		{"a", "kit/kit.go", true},
		{"builds", "far/far.go", true},
		{"broken", "far/far.go", true},
		{"web/app.test.js", "far/far.go", true},
		{"", "far/far.go", true},
	} {
		if got := Reaches(files, check.Test{Path: c.test}, strings.Fields(c.changed)); got != c.want {
			t.Errorf("a test in %q and a change to %q: got %v", c.test, c.changed, got)
		}
	}
}
