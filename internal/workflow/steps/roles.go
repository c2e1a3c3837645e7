package steps

import "github.com/tewake/tewake/internal/role"

// The roles that several workflows have.
var (
	Implementer = role.Role[Implementation]{Spec: role.Spec{
		Name: "implementer", Tier: role.Standard, Access: role.Write, Report: "result-N.md", Essential: true, Owns: "its task's files",
		Instructions: requests.Instructions("implementer"),
	}}
	CodeReviewer = role.Role[role.Judgement]{Spec: role.Spec{
		Name: "code-reviewer", Tier: role.Deep, Access: role.Inspect, Report: "review-N.md",
		Instructions: requests.Instructions("code-reviewer", Judging),
	}}
	SecurityScanner = role.Role[role.Judgement]{Spec: role.Spec{
		Name: "security-scanner", Tier: role.Standard, Access: role.Inspect, Report: "result.md",
		Instructions: requests.Instructions("security-scanner", Judging),
	}}
	Debugger = role.Role[role.Edit]{Spec: role.Spec{
		Name: "debugger", Tier: role.Deep, Access: role.Write, Owns: "the project, in verify", Report: "report-N.md",
		Instructions: requests.Instructions("debugger"),
	}}
	// Diagnoser is the debugger when it may only report.
	Diagnoser = role.Role[role.Account]{Spec: role.Spec{
		Name: Debugger.Name, Tier: Debugger.Tier, Access: role.Inspect, Report: Debugger.Report,
		Instructions: Debugger.Instructions,
	}}
)

// Implementation is the implementer's result.
type Implementation struct {
	role.Edit
	ExpectRed bool `json:"expect_red,omitempty" jsonschema:"True only if this task is meant to leave tests failing for a later task to make pass."`
}

// Share is a role's part in a workflow: how many turns it takes, leaving out
// follow-ups and whatever the user asks for on the way.
type Share struct {
	Role        role.Spec
	Least, Most int
	PerTask     bool
}

// VerifyOutline returns the roles of Verify, with the turns that each takes.
func VerifyOutline() []Share {
	return []Share{
		{Role: SecurityScanner.Spec, Least: 1, Most: verifyRounds},
		{Role: Debugger.Spec, Most: verifyRounds - 1},
		{Role: CodeReviewer.Spec, Most: verifyRounds - 1},
	}
}
