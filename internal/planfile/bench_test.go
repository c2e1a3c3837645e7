package planfile

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func repeat(top, format string) func(int) string {
	return func(n int) string {
		var b strings.Builder
		b.WriteString(top)
		for i := 1; i <= n; i++ {
			fmt.Fprintf(&b, format, i)
		}
		return b.String()
	}
}

// generators write a plan of n tasks in each shape.
var generators = map[string]func(n int) string{
	"table":    chain,
	"speckit":  repeat("# Tasks\n## Phase 1\n", "- [ ] T%03d [US1] Add a part in src/p%[1]d.go\n  - Test it\n"),
	"kiro":     repeat("# Plan\n", "- [ ] %d. Add a part\n  - [ ] %[1]d.1 Write src/p%[1]d.go\n    - _Requirements: 1.1_\n\n"),
	"openspec": repeat("# Tasks\n", "## %d. Add a part\n- [ ] %[1]d.1 Write src/p%[1]d.go\n\n"),
	"headings": repeat("# Plan\n", "## Step %d: Add a part\n\n**Files:**\n- Create: `src/p%[1]d.go`\n\nWrite it.\n\n"),
	"list":     repeat("# Plan\n## Steps\n", "%d. Add a part\n      - Files: `src/p%[1]d.go`\n"),
	"own": func(n int) string {
		tasks := make([]Task, n)
		for i := range tasks {
			id := strconv.Itoa(i + 1)
			tasks[i] = Task{ID: id, Title: "Add part " + id, Description: "Write it.", Files: []string{"p" + id + ".go"}, Landmarks: []Landmark{{Text: "func f() {"}}, DoneWhen: "It works"}
			if i > 0 {
				tasks[i].BlockedBy = []string{tasks[i-1].ID}
			}
		}
		return ownDocument(tasks, "en", "Notes.")
	},
}

func TestEveryShapeReachesTheLimit(t *testing.T) {
	for name, generate := range generators {
		if got := len(mustRead(t, generate(MaxTasks))); got != MaxTasks {
			t.Errorf("%s: got %d tasks", name, got)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(generators)) {
		for _, n := range []int{200, 2000} {
			content := generators[name](n)
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					if _, err := Read("plan.md", strings.NewReader(content)); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// BenchmarkContrived reads files near the size limit that tempt a reader to go
// over the same lines again and again.
func BenchmarkContrived(b *testing.B) {
	fill := func(top, line string) string { return top + strings.Repeat(line, (MaxBytes-len(top))/len(line)) }
	var stairs strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&stairs, "%s- [ ] T%04d a\n", strings.Repeat("\u00a0", i), i+1)
	}
	for _, tc := range [][2]string{
		{"blockers", fill("## Step 1: a\n## Step 2: b\n", "Depends on: 1\n")},
		{"criteria", fill("## Step 1: a\n## Step 2: b\n", "Done when: a\n")},
		{"stairs", fill(stairs.String(), "wrapped\n")},
		{"sections", fill("# Steps\n## Steps\n### Steps\n#### Steps\n", "1. a\n")},
	} {
		b.Run(tc[0], func(b *testing.B) {
			for b.Loop() {
				_, _ = Read("plan.md", strings.NewReader(tc[1])) // a refusal serves as well
			}
		})
	}
}

func BenchmarkResolve(b *testing.B) {
	paths, tasks := make([]string, 50_000), make([]Task, MaxTasks)
	for i := range paths {
		paths[i] = fmt.Sprintf("src/p%d/core/f%d.go", i/20, i)
	}
	for i := range tasks {
		tasks[i].Files = []string{fmt.Sprintf("core/f%d.go", i), "src/**", "absent.go"}
	}
	for b.Loop() {
		Resolve(tasks, paths)
	}
}
