package planfile

import (
	"fmt"
	"testing"

	"github.com/tewake/tewake/internal/text"
)

func TestResolve(t *testing.T) {
	paths := []string{"go.mod", "a/go.mod", "a/core/log.ts", "b/core/log.ts", "a/hardcore/log.ts", "e\u0301te\u0301/cafe\u0301.md"}
	const table, step = "| ID | Task | Files |\n|-|-|-|\n| 1 | t | %s |", "# A\n## Step 1: t\nFiles: %s"
	for _, tc := range [][3]string{
		{step, "go.mod, a, *.ts, c/new.ts", "[go.mod a *.ts c/new.ts] []"},
		{step, "core/log.ts", "[a/core/log.ts b/core/log.ts] []"},
		{step, "hardcore", "[a/hardcore] []"},
		{step, "log.ts (new)", "[log.ts] []"},
		{step, "go.mod, absent.ts", "[go.mod] [absent.ts]"},
		{table, "caf\u00e9.md, \u00e9t\u00e9/new.md", "[e\u0301te\u0301/cafe\u0301.md e\u0301te\u0301/new.md] []"},
		{table, "absent.ts", "[absent.ts] [absent.ts]"},
	} {
		tasks := mustRead(t, fmt.Sprintf(tc[0], tc[1]))
		before := Digest(tasks)
		got := Resolve(tasks, paths)[0]
		if fmt.Sprint(got.Files, got.Hints) != tc[2] || Digest(tasks) != before {
			t.Errorf("%s: got %v and %v, from %+v", tc[1], got.Files, got.Hints, tasks)
		}
	}
}

func TestDigest(t *testing.T) {
	seen := map[string]bool{text.Digest(text.Digest("", "", "", "", text.Digest(), text.Digest())): true}
	if !seen[Digest([]Task{{}})] {
		t.Error("the digest of a task with only the basic fields has changed")
	}
	for _, task := range []Task{{New: []string{"a"}}, {Hints: []string{"a"}}, {Landmarks: []Landmark{{Text: "a"}}}} {
		digest := Digest([]Task{task})
		if seen[digest] {
			t.Errorf("%+v has no digest of its own", task)
		}
		seen[digest] = true
	}
}
