// Package team is the workflow in which a standing team takes a plan to a pull
// request, one step at a time, and stays for its review.
package team

import (
	"slices"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/land"
	"github.com/tewake/tewake/internal/workflow/release"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// Request is what a team is assembled for.
type Request struct {
	release.Request
	// AskToReply shows each reply to the user first, and Silent posts none.
	AskToReply, Silent bool
}

// Stand builds the plan's open steps, and from then on answers what it hears. It
// never returns: a team ends with Disband.
func Stand(s *engine.Scope, req Request, plan steps.Plan) {
	t := assemble(s, req, plan)
	for {
		for t.buildNext(s) {
			if t.next() != nil && len(t.Held) == 0 {
				t.round(s, "between", func(s *engine.Scope) { t.listen(s, false) })
			}
		}
		t.round(s, "close", t.close)
		t.round(s, "round", func(s *engine.Scope) { t.listen(s, true) })
	}
}

type team struct {
	req  Request
	plan *steps.Plan // replaced, never changed
	memory
}

// memory is all that a team knows between two rounds, besides its plan. It is stored.
type memory struct {
	Release  *release.Release       `json:"release"`
	Desks    map[string]*steps.Desk `json:"desks"` // by role
	Finished []finished             `json:"finished,omitempty"`
	// Held is the work of steps that only added failing tests.
	Held   []land.Change `json:"held,omitempty"`
	Checks check.Report  `json:"checks,omitempty"` // on the head of the run's branch
	Ready  bool          `json:"ready,omitempty"`  // the pull request has been marked so
	NoCI   bool          `json:"no_ci,omitempty"`  // none started on the last push
	// Head is that of the run's branch when the last work ended.
	Head string `json:"head,omitempty"`
	// Unfinished says that skipped work has left commits, so a draft stays one.
	Unfinished bool `json:"unfinished,omitempty"`
	// Words is what the pull request should say once the commits are pushed.
	Words release.Description `json:"words,omitzero"`

	Heard    []string `json:"heard,omitempty"` // the IDs of comments
	Ignored  []string `json:"ignored,omitempty"`
	Feedback int      `json:"feedback,omitempty"`
	// BadFile is the plan's file as it was when the user chose to pass over it.
	BadFile *engine.Imported `json:"bad_file,omitempty"`
}

func assemble(s *engine.Scope, req Request, plan steps.Plan) *team {
	t := &team{req: req, plan: &plan, memory: memory{Release: release.Open(s, req.Request), Desks: map[string]*steps.Desk{}}}
	for _, name := range slices.Concat(members, []string{triage.Name}) {
		t.Desks[name] = &steps.Desk{Workspace: workspaceOf(name), Language: req.Language, Decisions: slices.Clone(plan.Decisions)}
	}
	for _, task := range plan.Tasks {
		if task.Done {
			t.Finished = append(t.Finished, finished{task.ID, task.Title, journal.TaskDone})
		}
	}
	if t.Ready = t.Release.Pull.Number != 0; t.Ready { // a shipped run's draft is the user's own choice
		t.Checks = s.Check(engine.Checks{Commit: s.Head(), Landing: true})
	}
	t.round(s, "assemble", func(s *engine.Scope) {
		t.takeComment(s)
		t.reread(s)
	})
	return t
}

// Scope is the key of a team's outermost scope.
const Scope = "team"

func workspaceOf(member string) string { return Scope + "/" + member }

// round does f once, and stores what the team knows afterwards. So a team that
// has stood for days is resumed without going through its history.
func (t *team) round(s *engine.Scope, name string, f func(*engine.Scope)) {
	type outcome struct {
		memory
		Plan *steps.Plan `json:"plan,omitempty"` // if it has changed
	}
	before := t.plan
	o := engine.Do(s, name, func(s *engine.Scope) outcome {
		if f(s); t.plan == before {
			return outcome{memory: t.memory}
		}
		return outcome{t.memory, t.plan}
	})
	if t.memory = o.memory; o.Plan != nil {
		t.plan = o.Plan
	}
	t.req.Tasks = t.plan.Tasks
	t.Release.Request = t.req.Request
}

// close leaves the pull request green and ready, and says where it stands.
func (t *team) close(s *engine.Scope) {
	t.settle(s, false)
	r := t.Release
	if !t.Ready && !t.Unfinished && r.Pull.Number != 0 {
		r.Ready(s)
		t.Ready = true
	}
	r.Report(s)
	if r.Begun(s) {
		s.Say(journal.Good, "%s", prompts.Render("standing-by", r))
	}
}
