//go:build e2e

package run_test

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
	"github.com/tewake/tewake/internal/journal"
)

var planningTeam = []string{"code-researcher", "dependency-analyst", "pattern-expert", "solution-architect", "plan-writer"}

// planners is the script of a team in which one member asks, and another objects once.
type planners struct {
	t           *testing.T
	researching sync.WaitGroup

	mu       sync.Mutex
	arrived  map[string]bool
	answered map[string]bool // the roles that were told the user's answer
	revised  bool
}

func (p *planners) reply(r *model.Request) model.Reply {
	role, answered := roleOf(r), strings.Contains(r.Prompt, "Answer: wrap around")
	researching := strings.Contains(r.Prompt, "Research this request")
	p.mu.Lock()
	p.answered[role] = p.answered[role] || answered
	if researching && !p.arrived[role] {
		p.arrived[role] = true
		p.researching.Done()
	}
	p.revised = p.revised || role == "solution-architect" && strings.Contains(r.Prompt, "O1, from the dependency-analyst: overflow is untested")
	revised := p.revised
	p.mu.Unlock()

	switch {
	case researching:
		p.meet()
		if role == "pattern-expert" && !answered {
			return r.Steps(model.Submit(result{"summary": "unsure", "questions": []result{{"text": "What should an overflow do?"}}}))
		}
		return r.Steps(model.Read("doc.go"), model.Submit(result{"summary": "looked", "claims": []result{
			{"text": "The package is calc.", "path": "doc.go", "snippet": "package calc"},
		}}))
	case role == "dependency-analyst" && !revised:
		return r.Steps(model.Read(inputOf(r, "proposal.md")), model.Submit(result{"summary": "no", "verdict": "revise", "findings": []result{
			{"severity": "high", "text": "overflow is untested", "remedy": "add a test"},
		}}))
	case strings.Contains(r.Prompt, "Judge the"):
		return r.Steps(model.Submit(approval))
	case role == "solution-architect":
		return r.Steps(model.Submit(result{"summary": "One function.", "answers": []result{{"id": "O1", "text": "A test is added."}}}))
	case role == "plan-writer":
		return r.Steps(model.Submit(result{"summary": "Add Sum.", "steps": []result{{"id": "1", "title": "Add Sum", "files": []result{
			{"path": "sum.go", "new": true}, {"path": "sum_test.go", "new": true}, {"path": "doc.go", "landmark": "package calc"},
		}}}}))
	case role == "implementer":
		return r.Steps(model.Write("sum.go", function("Sum", "a + b")), model.Write("sum_test.go", test("Sum", "5")), model.Submit(approval))
	}
	return r.Steps(model.Submit(approval))
}

func (p *planners) meet() {
	all := make(chan struct{})
	go func() {
		p.researching.Wait()
		close(all)
	}()
	select {
	case <-all:
	case <-time.After(time.Minute):
		p.t.Error("the three did not research at the same time")
	}
}

func TestPlanToLandedBranch(t *testing.T) {
	script := &planners{t: t, arrived: map[string]bool{}, answered: map[string]bool{}}
	script.researching.Add(3)
	p := newProject(t, rig.New(t, "claude", model.Start(t, script.reply)), goProject)

	p.parks(journal.FromAgent, "plan", "Add Sum", "--then", "run")
	p.tewake("answer", "last", "wrap around")
	p.parks(journal.Approval, "resume", "last")
	for _, role := range planningTeam {
		if !script.answered[role] {
			t.Errorf("the answer did not reach the %s", role)
		}
	}
	written := p.sh("cat .claude/team-plan-output/*.md")
	for _, want := range []string{"What should an overflow do? → wrap around", "The package is calc.", "A test is added.", "Closed by its author."} {
		if !strings.Contains(written, want) {
			t.Errorf("the plan and its discussion lack %q:\n%s", want, written)
		}
	}
	if branches := p.sh("git branch --list 'tewake/*'"); branches != "" {
		t.Errorf("before approval there is the branch %s", branches)
	}

	p.tewake("answer", "last", "approve")
	s := p.tewake("resume", "last")
	if !slices.Equal(s.Finished, []string{"plan", "run"}) {
		t.Fatalf("finished: %q", s.Finished)
	}
	if files := p.sh("git diff --name-only main " + *s.Branch); files != "sum.go\nsum_test.go" {
		t.Errorf("landed:\n%s", files)
	}
}
