//go:build e2e

package run_test

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
)

const goProject = `
-- go.mod --
module example.com/calc

go 1.26
-- doc.go --
// Package calc does sums.
package calc
-- CLAUDE.md --
House rule: the heron stands on one leg.
-- GEMINI.md --
House rule: the heron stands on one leg.
-- AGENTS.md --
House rule: the heron stands on one leg.
`

func function(name, body string) string {
	return "package calc\n\nfunc " + name + "(a, b int) int { return " + body + " }\n"
}

func test(name, want string) string {
	return "package calc\n\nimport \"testing\"\n\nfunc Test" + name + "(t *testing.T) {\n\tif got := " + name + "(2, 3); got != " + want +
		" {\n\t\tt.Fatalf(\"" + name + " gave %d\", got)\n\t}\n}\n"
}

// calculator is the script of a model that builds three tasks, the first of
// them wrongly at first. It notes what it was given.
type calculator struct {
	t       *testing.T
	arrived map[string]func() // lets the other of tasks 1 and 2 go on
	other   map[string]<-chan struct{}

	mu   sync.Mutex
	seen map[string]string // by role, task and place in the conversation: what its tools returned
}

func newCalculator(t *testing.T) *calculator {
	one, two := make(chan struct{}), make(chan struct{})
	return &calculator{
		t: t, seen: map[string]string{},
		arrived: map[string]func(){"1": sync.OnceFunc(func() { close(one) }), "2": sync.OnceFunc(func() { close(two) })},
		other:   map[string]<-chan struct{}{"1": two, "2": one},
	}
}

func (c *calculator) reply(r *model.Request) model.Reply {
	role, task := roleOf(r), taskOf(r)
	if !slices.ContainsFunc(r.Tools, func(tool string) bool { return strings.HasSuffix(tool, "submit") }) {
		c.t.Errorf("the %s was not offered submit, only %q", role, r.Tools)
	}
	if !strings.Contains(r.System+r.User, "the heron stands on one leg") {
		c.t.Errorf("the %s was not shown the project's instructions", role)
	}
	c.note(strings.Join([]string{role, task, strings.Repeat("I", r.Prompts)}, " "), r.Results)

	switch role {
	case "explorer":
		return r.Steps(model.Read("doc.go"), model.Submit(result{"summary": "explored", "report": "The package is called calc."}))
	case "planner":
		return r.Steps(model.Read(inputOf(r, "exploration.md")), model.Submit(result{"summary": "planned", "tasks": []result{
			{"id": "1", "title": "Add Sum", "files": []string{"sum.go", "sum_test.go"}},
			{"id": "2", "title": "Add Product", "files": []string{"product.go", "product_test.go"}},
			{"id": "3", "title": "Add Both", "files": []string{"both.go", "both_test.go"}, "blocked_by": []string{"1", "2"}},
		}}))
	case "implementer":
		return c.implement(r, task)
	case "code-reviewer":
		return r.Steps(model.Read(inputOf(r, "change.diff")), model.Submit(approval))
	case "security-scanner":
		return r.Steps(model.Read(inputOf(r, "run.diff")), model.Submit(approval))
	case "plan-reviewer", "refactorer", "task-manager":
		return r.Steps(model.Submit(approval))
	}
	c.t.Errorf("the script has no part for %q", role)
	return model.Fail(400)
}

func (c *calculator) implement(r *model.Request, task string) model.Reply {
	if arrived := c.arrived[task]; arrived != nil {
		arrived()
		select {
		case <-c.other[task]:
		case <-time.After(time.Minute):
			c.t.Error("tasks 1 and 2 were not built at the same time")
		}
	}
	goTest, done := model.Shell("go test ./..."), model.Submit(result{"summary": "All tests pass."})
	switch {
	case task == "1" && inputOf(r, "check-test.md") == "":
		return r.Steps(model.Write("sum.go", function("Sum", "a - b")), model.Write("sum_test.go", test("Sum", "5")), done)
	case task == "1":
		return r.Steps(model.Read(inputOf(r, "check-test.md")), model.Shell("rm sum.go"), model.Write("sum.go", function("Sum", "a + b")), goTest, done)
	case task == "2":
		return r.Steps(model.Write("product.go", function("Product", "a * b")), model.Write("product_test.go", test("Product", "6")), goTest, done)
	}
	return r.Steps(model.Write("both.go", function("Both", "Sum(a, b) + Product(a, b)")), model.Write("both_test.go", test("Both", "11")), goTest, done)
}

func (c *calculator) note(who string, results []model.Result) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.seen[who] = ""
	for _, result := range results {
		if c.seen[who] += result.Text + "\n"; result.Failed {
			c.t.Errorf("a tool failed for the %s: %s", who, result.Text)
		}
	}
}

// blanks matches a tab however a CLI passes it on: as it is, escaped, or as a terminal's spaces.
var blanks = regexp.MustCompile(`(?:[ \t]|\\t)+`)

func TestRequestToAppliedCode(t *testing.T) {
	for _, agent := range rig.Agents {
		t.Run(agent, func(t *testing.T) {
			rig.Lookup(agent).SkipIfSlow(t)
			script := newCalculator(t)
			server := model.Start(t, script.reply)
			p := newProject(t, rig.New(t, agent, server), goProject)

			s := p.tewake("run", "Add Sum, Product and Both", "--agent", agent)
			if len(s.Tasks) != 3 || slices.ContainsFunc(s.Tasks, func(t status.Task) bool { return t.State != journal.TaskDone }) {
				t.Fatalf("tasks: %v", s.Tasks)
			}
			s = p.tewake("verify", "last")
			if want := []status.Check{{Name: "test", State: check.Passed}, {Name: "lint", State: check.Passed}}; !slices.Equal(s.Checks, want) {
				t.Errorf("checks: %v, want %v", s.Checks, want)
			}
			if dirt := p.sh("git status --porcelain"); dirt != "" {
				t.Errorf("before apply, the checkout has:\n%s", dirt)
			}
			p.output(binary, "apply", "last")
			if files := p.sh("git status --porcelain | wc -l"); files != "6" {
				t.Errorf("apply brought %s files, want 6", files)
			}
			if out := p.sh("go test -v ./..."); strings.Count(out, "--- PASS") != 3 {
				t.Errorf("go test:\n%s", out)
			}

			for who, want := range map[string][]string{
				"explorer  I":         {"Package calc does sums"},
				"planner  I":          {"The package is called calc"},
				"implementer 1 II":    {"Sum gave -1", "ok example.com/calc"}, // the second prompt of its conversation
				"implementer 3 I":     {"ok example.com/calc"},
				"code-reviewer 2 I":   {"+func Product"},
				"security-scanner  I": {"+func Both"},
			} {
				for _, text := range want {
					if got := script.seen[who]; !strings.Contains(blanks.ReplaceAllString(got, " "), text) {
						t.Errorf("the %s did not get %q from its tools, but:\n%s", who, text, got)
					}
				}
			}
			charged, u := server.Usage(), s.Usage
			if u.Turns != 17 || *u.InputTokens != charged.Input || *u.CachedTokens != charged.Cached || *u.OutputTokens != charged.Output {
				t.Errorf("usage: %d turns and %d+%d+%d tokens; want 17 turns and %+v", u.Turns, *u.InputTokens, *u.CachedTokens, *u.OutputTokens, charged)
			}
			if log := p.output(binary, "logs", "last", "task-2/implementer"); !strings.Contains(log, "go test ./...") || strings.Contains(log, `"type":`) {
				t.Errorf("the transcript is not readable:\n%s", log)
			}
		})
	}
}
