package run

import (
	"embed"

	"github.com/tewake/tewake/internal/glob"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/workflow/steps"
)

//go:embed prompts
var embedded embed.FS

var prompts = steps.NewPrompts(embedded)

var (
	explorer = role.Role[exploration]{Spec: role.Spec{
		Name: "explorer", Tier: role.Standard, Access: role.Inspect, Report: "result.md",
		Instructions: prompts.Instructions("explorer"),
	}}
	planner = role.Role[planResult]{Spec: role.Spec{
		Name: "planner", Tier: role.Deep, Access: role.Inspect, Essential: true,
		Instructions: prompts.Instructions("planner"),
	}}
	planReviewer = role.Role[role.Judgement]{Spec: role.Spec{
		Name: "plan-reviewer", Tier: role.Deep, Access: role.Inspect, Report: "review-N.md",
		Instructions: prompts.Instructions("plan-reviewer", steps.Judging),
	}}
	refactorer = role.Role[role.Account]{Spec: role.Spec{
		Name: "refactorer", Tier: role.Standard, Access: role.Write, Owns: "what the task changed", Report: "result-N.md",
		Instructions: prompts.Instructions("refactorer"),
	}}
	taskManager = role.Role[role.Judgement]{Spec: role.Spec{
		Name: "task-manager", Tier: role.Fast, Access: role.Read, Report: "review-N.md",
		Instructions: prompts.Instructions("task-manager", steps.Judging),
	}}
)

// exploration is the explorer's result.
type exploration struct {
	role.Account
	TestCommands []string `json:"test_commands,omitempty" jsonschema:"Only if the request asks for them: shell lines that run the project's tests, the best first."`
}

// planResult is the planner's result.
type planResult struct {
	role.Account
	Tasks []plannedTask `json:"tasks"`
}

type plannedTask struct {
	ID          string   `json:"id" jsonschema:"Short and unique, such as 1, 2, 3."`
	Title       string   `json:"title" jsonschema:"The deliverable, as the subject of its commit."`
	Description string   `json:"description,omitempty" jsonschema:"What to build, the names and signatures that other tasks rely on, and the existing code to follow."`
	Files       []string `json:"files,omitempty" jsonschema:"Each file that it creates or changes, tests included, relative to the project's root. Globs are allowed."`
	BlockedBy   []string `json:"blocked_by,omitempty" jsonschema:"The IDs of the tasks whose code it needs."`
	DoneWhen    string   `json:"done_when,omitempty" jsonschema:"Criteria that someone can confirm by reading the change."`
}

// Validate implements role.Result.
func (p planResult) Validate() error { return planfile.Validate(p.tasks()) }

func (p planResult) tasks() []planfile.Task {
	tasks := make([]planfile.Task, len(p.Tasks))
	for i, t := range p.Tasks {
		tasks[i] = planfile.Task{ID: t.ID, Title: t.Title, Description: t.Description, BlockedBy: t.BlockedBy, DoneWhen: t.DoneWhen}
		for _, file := range t.Files {
			if clean, err := glob.Clean(file); err == nil { // one that is not, Validate refuses
				file = clean
			}
			tasks[i].Files = append(tasks[i].Files, file)
		}
	}
	return tasks
}
