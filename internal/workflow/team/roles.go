package team

import (
	"embed"

	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/workflow/release"
	"github.com/tewake/tewake/internal/workflow/steps"
)

//go:embed prompts
var embedded embed.FS

var prompts = steps.NewPrompts(embedded)

var (
	implementer = role.Role[implementation]{Spec: talking(steps.Implementer.Spec)}
	reviewer    = role.Role[role.Judgement]{Spec: role.Spec{
		Name: "reviewer", Tier: role.Deep, Access: role.Inspect, Report: "review-N.md", Talks: true,
		Instructions: prompts.Instructions("reviewer"),
	}}
	releaseManager = release.Manager
	planUpdater    = role.Role[planUpdate]{Spec: role.Spec{
		Name: "plan-updater", Tier: role.Standard, Access: role.Write, Prose: true, Owns: "the plan", Report: "result-N.md", Talks: true,
		Instructions: prompts.Instructions("plan-updater"),
	}}
	// triage works for the lead, and is no member.
	triage = role.Role[sorting]{Spec: role.Spec{
		Name: "triage", Tier: role.Fast, Access: role.Read, Report: "result.md", Instructions: prompts.Instructions("triage"),
	}}

	members = []string{implementer.Name, reviewer.Name, releaseManager.Name, planUpdater.Name}
)

func talking(spec role.Spec) role.Spec {
	spec.Talks = true
	return spec
}

// implementation is the implementer's result.
type implementation struct {
	steps.Implementation
	Disputes []dispute `json:"disputes,omitempty" jsonschema:"Findings that you are sure are wrong, and have left as they are."`
}

type dispute struct {
	ID     string `json:"id" jsonschema:"The finding's, such as F1."`
	Reason string `json:"reason" jsonschema:"Why, with the evidence. The reviewer reads it, and perhaps the user."`
}

// Outline returns the roles of Stand, with the turns that each takes for the
// steps that it builds. Feedback adds more.
func Outline(builds bool) []steps.Share {
	least, most := 0, 0
	if builds {
		least, most = 1, 3*maxRounds
	}
	return []steps.Share{
		{Role: implementer.Spec, Least: least, Most: most, PerTask: true},
		{Role: reviewer.Spec, Least: least, Most: most, PerTask: true},
		{Role: releaseManager.Spec, Least: least, Most: most, PerTask: true},
		{Role: planUpdater.Spec},
		{Role: triage.Spec},
	}
}
