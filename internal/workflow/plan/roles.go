package plan

import (
	"embed"

	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/workflow/steps"
)

//go:embed prompts
var embedded embed.FS

var prompts = steps.NewPrompts(embedded)

var (
	codeResearcher    = teamRole("code-researcher", role.Standard, role.Delegate)
	dependencyAnalyst = teamRole("dependency-analyst", role.Standard, role.Delegate, role.SearchWeb)
	patternExpert     = teamRole("pattern-expert", role.Standard, role.Delegate)
	solutionArchitect = essential(teamRole("solution-architect", role.Deep, role.SearchWeb))
	planWriter        = essential(teamRole("plan-writer", role.Standard))

	members = []role.Spec{codeResearcher, dependencyAnalyst, patternExpert, solutionArchitect, planWriter}

	sizer = role.Role[role.Judgement]{Spec: role.Spec{
		Name: "sizer", Tier: role.Fast, Access: role.Read, Report: "result.md", Instructions: prompts.Instructions("sizer"),
	}}
)

func teamRole(name string, tier role.Tier, abilities ...role.Ability) role.Spec {
	return role.Spec{Name: name, Tier: tier, Access: role.Inspect, Abilities: abilities, Instructions: prompts.Instructions(name, "planning")}
}

func essential(spec role.Spec) role.Spec {
	spec.Essential = true
	return spec
}

// playing returns a member's role for one kind of turn. A member keeps its
// instructions and its conversation whether it researches, writes or judges.
func playing[R role.Result](spec role.Spec, report string) role.Role[R] {
	spec.Report = report
	return role.Role[R]{Spec: spec}
}

// Outline returns the roles of a plan, with the turns that each takes.
func Outline(opts Options) []steps.Share {
	var shares []steps.Share
	least := 1 // whether the team is sure to meet
	if !opts.Full {
		shares, least = []steps.Share{{Role: sizer.Spec, Most: 1}}, 0
	}
	for _, expert := range members[:3] {
		shares = append(shares, steps.Share{Role: expert, Least: 3 * least, Most: 1 + 3*rounds})
	}
	return append(shares,
		steps.Share{Role: solutionArchitect, Least: 2 * least, Most: 3 * rounds},
		steps.Share{Role: planWriter, Least: 1, Most: rounds},
	)
}

// research is an expert's result.
type research struct {
	role.Account
	Claims []claim `json:"claims,omitempty" jsonschema:"Each fact about the code that the plan will rest on. tewake confirms every one."`
	Risks  []risk  `json:"risks,omitempty"`
}

// claim is a statement about the code, with its evidence.
type claim struct {
	Text    string `json:"text" jsonschema:"The fact, in one sentence."`
	Path    string `json:"path" jsonschema:"The file that shows it, relative to the project's root."`
	Snippet string `json:"snippet" jsonschema:"A line or two of that file, copied exactly, without line numbers or ellipses."`
}

type risk struct {
	Severity role.Severity `json:"severity"`
	Text     string        `json:"text" jsonschema:"What could go wrong, and when."`
	Remedy   string        `json:"remedy,omitempty"`
}

// proposal is the architect's result. Its report is the approach.
type proposal struct {
	role.Account
	Claims   []claim       `json:"claims,omitempty" jsonschema:"Facts about the code that you rely on and that no expert has given. tewake confirms every one."`
	Answers  []answer      `json:"answers,omitempty" jsonschema:"One for each open objection."`
	Research []researchAsk `json:"research,omitempty" jsonschema:"What you must know before you can propose. You are asked again with the findings, once."`
}

// answer is a reply to an objection.
type answer struct {
	ID   string `json:"id" jsonschema:"The objection's, such as O1."`
	Text string `json:"text" jsonschema:"What you changed to meet it, or why you did not. The user may read this."`
}

type researchAsk struct {
	Role     string `json:"role" jsonschema:"code-researcher, dependency-analyst or pattern-expert."`
	Question string `json:"question"`
}
