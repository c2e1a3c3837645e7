package release

import (
	"embed"

	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/workflow/steps"
)

//go:embed prompts
var embedded embed.FS

var prompts = steps.NewPrompts(embedded)

// The roles that write a release's words. Without one, the run's title stands in.
var (
	Committer = role.Role[CommitWords]{Spec: role.Spec{
		Name: "committer", Tier: role.Fast, Access: role.Read, Report: "result.md",
		Instructions: prompts.Instructions("committer", "commits"),
	}}
	PRCreator = role.Role[PullWords]{Spec: role.Spec{
		Name: "pr-creator", Tier: role.Fast, Access: role.Read, Report: "result.md",
		Instructions: prompts.Instructions("pr-creator", "pull-request"),
	}}
	Manager = role.Role[Words]{Spec: role.Spec{
		Name: "release-manager", Tier: role.Standard, Access: role.Inspect, Report: "result-N.md", Talks: true,
		Instructions: prompts.Instructions("release-manager", "commits", "pull-request"),
	}}
)

// CommitWords is the committer's result.
type CommitWords struct {
	role.Account
	Commits
}

// Validate implements role.Result.
func (w CommitWords) Validate() error { return w.Check() }

// PullWords is the pr-creator's result.
type PullWords struct {
	role.Account
	Description
}

// Words is the release-manager's result.
type Words struct {
	CommitWords
	Description
}
