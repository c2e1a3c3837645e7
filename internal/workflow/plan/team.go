package plan

import (
	"io/fs"
	"maps"
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// team is the five roles, and what they have worked out so far.
type team struct {
	s          *engine.Scope
	request    string
	language   string // of the plan's headings: en or ja
	project    project
	implements []string

	experts           []*member // those who research
	architect, writer *member

	convened bool // the experts have done their research
	proposal proposal
	ledger   ledger

	out, published string // where the plan should be, and where it is
	document       string
	tasks          []planfile.Task
}

// member is a role with a workspace of its own, so that all can work at once.
type member struct {
	spec     role.Spec
	desk     *steps.Desk
	judge    *steps.Judge
	findings research // of an expert
}

func newTeam(s *engine.Scope, request, out, language string) *team {
	t := &team{s: s, request: request, out: out, project: project{s.Files(s.Base()), s.Paths(s.Base())}}
	t.language = steps.Language(s, request, language)
	seat := func(spec role.Spec) *member {
		desk := &steps.Desk{Workspace: spec.Name, Language: language}
		return &member{spec: spec, desk: desk, judge: steps.Appoint(desk, playing[role.Judgement](spec, "review-N.md"))}
	}
	t.experts = []*member{seat(codeResearcher), seat(dependencyAnalyst), seat(patternExpert)}
	t.architect, t.writer = seat(solutionArchitect), seat(planWriter)
	return t
}

func (t *team) desks() (desks []*steps.Desk) {
	for _, m := range slices.Concat(t.experts, []*member{t.architect, t.writer}) {
		desks = append(desks, m.desk)
	}
	return desks
}

// together has each of members take a turn, all at once.
func (t *team) together(name string, members []*member, take func(*engine.Scope, *member)) {
	calls := make([]steps.Call, len(members))
	for i, m := range members {
		calls[i] = steps.Call{Desk: m.desk, Take: func(s *engine.Scope) { take(s, m) }}
	}
	steps.Together(t.s, name, t.desks(), calls...)
}

// decisions returns what the user has settled, which every desk knows.
func (t *team) decisions() []steps.Decision { return t.writer.desk.Decisions }

func (t *team) decide(question, answer string) {
	for _, desk := range t.desks() {
		desk.Note(question, answer)
	}
}

func (t *team) releaseWorkspaces() {
	for _, desk := range t.desks() {
		t.s.Release(desk.Workspace)
	}
}

// brief is what every request to a member is made from.
type brief struct {
	Request      string
	Members      []role.Spec
	Instructions []string // the project's own, by path
	Role         string
	Convened     bool
	Revising     bool
	Objections   []*objection
	Asks         []string // what the architect wants to know
}

var instructionFiles = []string{"CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md", "GEMINI.md", ".github/copilot-instructions.md", "CONTRIBUTING.md"}

func (t *team) brief(m *member) brief {
	b := brief{Request: t.request, Members: members, Role: m.spec.Name, Convened: t.convened, Objections: t.ledger.open()}
	for _, name := range instructionFiles {
		if _, err := fs.Stat(t.project, name); err == nil {
			b.Instructions = append(b.Instructions, name)
		}
	}
	return b
}

// papers returns all that the team has written, as input files.
func (t *team) papers() (files []engine.File) {
	papers := map[string]string{"plan.md": t.document}
	for _, m := range t.experts {
		papers[m.spec.Name+".md"] = m.findings.document(m.spec.Name)
	}
	if t.proposal.Summary != "" || t.proposal.Report != "" {
		papers["proposal.md"] = prompts.Render("proposal", t.proposal)
	}
	if len(t.ledger.entries) > 0 || len(t.ledger.notes) > 0 {
		papers["discussion.md"] = t.discussion()
	}
	for _, name := range slices.Sorted(maps.Keys(papers)) {
		if papers[name] != "" {
			files = append(files, engine.File{Name: name, Text: papers[name]})
		}
	}
	return files
}
