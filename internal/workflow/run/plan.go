package run

import (
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// PlanFile is the plan's document in the run folder.
const PlanFile = "planner/plan.md"

// planReturns bounds how often the plan-reviewer can send a plan back unasked.
const planReturns = 2

func makePlan(s *engine.Scope, req Request, language string) steps.Plan {
	desk := &steps.Desk{Workspace: s.Key(), Language: language}
	p := &planning{s: s, request: req.Text, desk: desk, planner: steps.Seat(desk, planner), reviewer: steps.Appoint(desk, planReviewer)}
	var objection *steps.Review
	p.Tasks, p.Document, p.source, p.Approved = req.Tasks, req.PlanText, req.PlanText, req.Approved
	p.Implements = req.Implements
	confirm := req.Confirm
	var testCommands []string
	if len(req.Tasks) == 0 && req.PlanText == "" {
		testCommands = p.explore()
	}
	s.RequireTests(s.Base(), testCommands)
	switch {
	case len(req.Tasks) > 0:
		if !req.Quick {
			s.Report(PlanFile, p.Document)
		}
		if req.Parallelize {
			p.parallelize()
		}
	case req.PlanText != "":
		p.read()
		confirm = true
	default:
		objection = p.draft(nil)
	}
	for p.show(); objection != nil || confirm; p.show() {
		answer := p.ask(objection)
		if answer.Option == engine.Reject {
			s.Cancel("the plan was rejected")
		}
		if answer.Option == engine.Approve {
			p.Approved = answer.Channel != journal.ByYes
			desk.NoteComment("The plan is approved. Is there anything to add?", answer)
			break
		}
		desk.NoteComment("What should change in the plan?", answer)
		objection = p.draft(objection)
	}
	s.Release(desk.Workspace)
	p.Decisions = desk.Decisions
	return p.Plan
}

type planning struct {
	steps.Plan
	s        *engine.Scope
	request  string
	source   string // the user's own plan
	desk     *steps.Desk
	planner  *steps.Member[planResult]
	reviewer *steps.Judge
}

type exploreView struct {
	Request    string
	LacksTests bool
}

// explore has the project looked through. It returns the test commands that were found.
func (p *planning) explore() []string {
	prompt := prompts.Render("explore", exploreView{p.request, p.s.LacksTests(p.s.Base())})
	reply := steps.Seat(p.desk, explorer).Turn(p.s, engine.Input[exploration]{Prompt: prompt, Commit: p.s.Base()})
	if !reply.Skipped {
		p.Exploration = steps.Document("Exploration", reply.Result.Account)
	}
	return reply.Result.TestCommands
}

type draftView struct {
	Request  string
	Revising bool
	Evidence []steps.Evidence
	Commands []string
}

// draft has the plan written and reviewed. It returns the review that still
// holds it back, if one does.
func (p *planning) draft(objection *steps.Review) *steps.Review {
	s := p.s
	for returns := 0; ; returns++ {
		view := draftView{Request: p.request, Revising: p.Document != "", Commands: s.Commands(s.Base())}
		if objection != nil {
			view.Evidence = []steps.Evidence{objection.Evidence()}
		}
		result := p.planner.Consult(s, engine.Input[planResult]{
			Prompt: prompts.Render("plan", view), Files: slices.Concat(p.Files(), steps.FilesOf(view.Evidence)), Commit: s.Base(), Accept: p.covers,
		}).Result
		p.adopt(result)

		review := p.reviewer.Review(s, engine.Input[role.Judgement]{Prompt: prompts.Render("review-plan", p.request), Files: p.Files(), Commit: s.Base()})
		if !review.HoldsBack() {
			return nil
		}
		if objection = &review; review.Verdict == role.Reject || returns == planReturns {
			return objection
		}
	}
}

func (p *planning) covers(r planResult) error { return steps.Covers(r.tasks(), p.Implements) }

// adopt makes the planner's result the plan. The user's own text stays part of it.
func (p *planning) adopt(result planResult) {
	p.Tasks, p.Document = result.tasks(), prompts.Render("plan-document", result)
	if p.source != "" {
		p.Document += "\n\n# The user's own plan\n\n" + text.Fence(p.source)
	}
	p.s.Report(PlanFile, p.Document)
}

func (p *planning) show() {
	const most = 30
	p.s.SetTasks(p.Tasks)
	for _, t := range p.Tasks[:min(len(p.Tasks), most)] {
		p.s.Say(journal.Info, "%s", prompts.Render("task-line", t))
	}
	if more := len(p.Tasks) - most; more > 0 {
		p.s.Say(journal.Info, "and %d more tasks", more)
	}
}

type approvalView struct {
	Path      string
	Tasks     []planfile.Task
	Objection *steps.Review
}

func (p *planning) ask(objection *steps.Review) engine.Answer {
	q := steps.Approval(prompts.Render("approve-plan", approvalView{p.s.Folder() + "/" + PlanFile, p.Tasks, objection}), objection == nil)
	return p.s.Ask(engine.Question{Question: q, About: planfile.Digest(p.Tasks)})
}
