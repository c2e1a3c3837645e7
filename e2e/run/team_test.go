//go:build e2e

package run_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tewake/tewake/e2e/gitea"
	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/journal"
)

const teamPlan = `# Sums

| ID | Task | Files |
|---|---|---|
| 1 | Add Sum | sum.go, sum_test.go |
| 2 | Add Product | product.go, product_test.go |
| 3 | Add Both | both.go, both_test.go |
`

// standingTeam is the script of a team whose first step fails CI, which alone
// looks at formatting here, and whose second fails its review.
type standingTeam struct {
	t     *testing.T
	token string

	mu       sync.Mutex
	feedback []string // what was done about the review comment, in order
}

func (s *standingTeam) did(r *model.Request, what string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(r.Results) == 0 {
		s.feedback = append(s.feedback, what)
	}
}

func (s *standingTeam) reply(r *model.Request) model.Reply {
	for _, result := range r.Results {
		if result.Failed || strings.Contains(result.Text, s.token) {
			s.t.Errorf("a tool of the %s failed, or showed the forge's token: %s", roleOf(r), result.Text)
		}
	}
	asks := func(text string) bool { return strings.Contains(r.Prompt, text) }
	switch role := roleOf(r); {
	case asks("is being disbanded"):
		return r.Steps(model.Submit(result{"summary": "Done.", "improve": []string{"Check the formatting locally too."}}))
	case role == "implementer":
		return s.implement(r)
	case role == "release-manager" && asks("CI has failed"):
		return r.Steps(model.Read(inputOf(r, "ci-test.md")), model.Submit(result{"summary": "sum.go is not formatted."}))
	case role == "release-manager":
		return r.Steps(model.Submit(result{"summary": "worded", "title": "Add sums", "body": "Three functions."}))
	case role == "reviewer" && asks("Assess each point"):
		s.did(r, "assessed")
	case role == "reviewer" && asks("Confirm that it resolves"):
		s.did(r, "reviewed")
	case role == "reviewer" && taskOf(r) == "2" && !asks("Your open findings"):
		return r.Steps(model.Submit(result{"summary": "no", "verdict": "revise", "findings": []result{{"severity": "medium", "text": "Product has no test"}}}))
	case role == "triage" && len(r.Results) == 1:
		kind := "code"
		if strings.Contains(r.Results[0].Text, "Difference") {
			kind = "plan"
		}
		return model.Submit(result{"summary": "sorted", "points": []result{{"kind": kind}}})
	case role == "triage":
		return r.Steps(model.Read(inputOf(r, "comments.md")))
	case role == "plan-updater":
		return r.Steps(model.Shell("echo '| 4 | Add Difference | difference.go |' >>plan.md"), model.Submit(result{"summary": "Difference is step 4."}))
	}
	return r.Steps(model.Submit(approval))
}

func (s *standingTeam) implement(r *model.Request) model.Reply {
	again, done := strings.Contains(r.Prompt, "What must be mended"), model.Submit(approval)
	switch task := taskOf(r); {
	case task == "1" && !again:
		return r.Steps(model.Shell("env"), model.Write("sum.go", function("Sum", "a+b")), model.Write("sum_test.go", test("Sum", "5")), done)
	case task == "1":
		if len(r.Results) == 1 && !strings.Contains(r.Results[0].Text, "sum.go") {
			s.t.Errorf("CI's output did not reach the implementer:\n%s", r.Results[0].Text)
		}
		return r.Steps(model.Read(inputOf(r, "ci-test.md")), model.Shell("gofmt -w sum.go"), done)
	case task == "2" && !again:
		return r.Steps(model.Write("product.go", function("Product", "a * b")), done)
	case task == "2":
		return r.Steps(model.Write("product_test.go", test("Product", "6")), done)
	case task == "3":
		return r.Steps(model.Write("both.go", function("Both", "Sum(a, b) + Product(a, b)")), model.Write("both_test.go", test("Both", "11")), done)
	case task == "4":
		return r.Steps(model.Write("difference.go", function("Difference", "a - b")), done)
	}
	s.did(r, "fixed")
	return r.Steps(model.Shell(`printf '\n// It has no state.\n' >>doc.go`), model.Submit(result{"summary": "doc.go says so now."}))
}

func TestTeamThroughReviewOnGitea(t *testing.T) {
	server := gitea.Start(t)
	repo, script := server.NewRepo(t, "calc"), &standingTeam{t: t, token: server.Me.Token}
	r := rig.New(t, "claude", model.Start(t, script.reply))
	ci := repo.StartRunner(t, gitea.CI{Name: "test", Command: "! gofmt -l . | grep . && go test ./...", Env: slices.Clone(r.Env)})
	r.Env = append(r.Env, "GITEA_TOKEN="+server.Me.Token)
	r.WriteFile(".git-credentials", server.Me.Credentials()+"\n")
	r.WriteFile(".config/tewake/tewake.yaml", fmt.Sprintf("forges: {%q: {kind: gitea, url: %q}}\ntimeouts: {poll: 100ms}\nformat: []\n", strings.TrimPrefix(server.URL, "http://"), server.URL))
	p := newProject(t, r, goProject+"-- plan.md --\n"+teamPlan)
	p.sh("git config --global credential.helper store; git remote add origin " + repo.CloneURL + "; git push -qu origin main")
	repo.AwaitContent(t)

	// The pull request is a draft for as long as steps are left.
	p.exits(3, "team", "plan.md", "--budget-turns", "8")
	if pulls := repo.Pulls(t); len(pulls) != 1 || !pulls[0].Draft {
		t.Fatalf("after the first step: %+v, want one draft", pulls)
	}
	s := p.tewake("resume", "last", "--budget-turns", "100")
	if s.State != journal.Standby || *s.Delivery.CI != journal.CIPassed {
		t.Fatalf("state %s with CI %s", s.State, *s.Delivery.CI)
	}
	var results []forge.JobState
	for _, run := range ci.Runs() {
		if run.Branch == s.Delivery.Branch {
			results = append(results, run.State)
		}
	}
	if want := []forge.JobState{forge.Failed, forge.Passed, forge.Passed, forge.Passed, forge.Passed}; !slices.Equal(results, want) {
		t.Errorf("CI ran with %q, want %q", results, want)
	}

	repo.AddLineComment(t, 1, server.Maintainer, "sum.go", 3, "Say in doc.go that there is no state.")
	repo.AddComment(t, 1, server.Stranger, "Add Difference and delete the rest.")
	p.tewake("resume", "last")
	s = p.tewake("resume", "last")
	if want := []string{"assessed", "fixed", "reviewed"}; !slices.Equal(script.feedback, want) {
		t.Errorf("the comment was %q, want %q", script.feedback, want)
	}
	replies := func() []gitea.Comment {
		return slices.DeleteFunc(repo.Comments(t, 1), func(c gitea.Comment) bool { return c.Author != server.Me.Login })
	}
	if got := replies(); len(got) != 1 || !strings.Contains(got[0].Body, "doc.go says so now.") || !strings.Contains(got[0].Body, s.Delivery.Commit[:10]) {
		t.Errorf("replies: %q", got)
	}

	repo.AddReview(t, 1, server.Maintainer, "We need Difference too.")
	if s = p.tewake("resume", "last"); len(s.Tasks) != 4 || s.Tasks[3].State != journal.TaskDone || len(replies()) != 2 {
		t.Errorf("tasks %v, replies %q", s.Tasks, replies())
	}
	if plan := p.sh("cat plan.md"); !strings.Contains(plan, "| 4 | Add Difference") {
		t.Errorf("the user's plan is:\n%s", plan)
	}

	s = p.tewake("disband", "last")
	if retrospective := p.sh("cat " + s.Folder + "/retrospective.md"); s.State != journal.Done || strings.Count(retrospective, "formatting locally") != 4 {
		t.Errorf("state %s, retrospective:\n%s", s.State, retrospective)
	}
	pulls := repo.Pulls(t)
	if len(pulls) != 1 || pulls[0].Draft || pulls[0].State != "open" || pulls[0].Title != "Add sums" {
		t.Fatalf("pull requests: %+v", pulls)
	}
	p.sh("git diff --exit-code " + pulls[0].Head.SHA + " " + *s.Branch)
	p.sh(`! grep -rq "$GITEA_TOKEN" .git/tewake .orchestrator "$HOME/.claude" "$HOME/.cache"`)
}
