package testrun

import (
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/check"
)

func TestReachOf(t *testing.T) {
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
		"web/app.test.js":      `import {app} from "./app"`,
		"web/app/index.js":     `import price from "../price.js"`,
		"web/price.js":         `import rates from "./rates.json"`,
		"web/clock.js":         "",
		"py/test_sum.py":       "from calc import total",
		"py/calc/__init__.py":  "from .adding import total",
		"java/CartTest.java":   "new Cart()",
	})
	for _, c := range []struct {
		test, changed string
		want          Reach
	}{
		{"a", "", Unrelated},
		{"a", "far/far.go", Unrelated},
		{"a", "b/b_test.go", Unrelated},
		{"a", "far/far.go a/a_test.go", Evident},
		{"a", "b/new.go", Evident},
		{"a", "c/c.go", Evident},
		{"a", "helper/helper.go", Evident},
		{"a", "a/testdata/input.txt", Evident},
		{"a", "a/below/x.go", Possible},
		{"a", "c/templates/main.go", Possible},
		{"a", "far/testdata/x.go", Possible},
		{"a", "go.mod", Possible},
		{"a", "README.md", Possible},
		{"a", "deleted/x.go", Possible},
		{"a", "kit/kit.go", Possible},
		{"builds", "far/far.go", Possible},
		{"broken", "far/far.go", Possible},
		{"web/app.test.js", "web/app.test.js", Evident},
		{"web/app.test.js", "web/price.js", Evident},
		{"web/app.test.js", "web/rates.json", Evident},
		{"web/app.test.js", "web/clock.js", Possible},
		{"py/test_sum.py", "py/calc/adding.py", Evident},
		{"py/test_sum.py", "py/other.py", Possible},
		{"", "java/Cart.java", Evident},
		{"", "far/far.go", Possible},
	} {
		test := check.Test{Name: "shop.CartTest::adds", Path: c.test}
		if got := ReachOf(files, test, strings.Fields(c.changed)); got != c.want {
			t.Errorf("a test in %q and a change to %q: got %v, want %v", c.test, c.changed, got, c.want)
		}
	}
}
