//go:build e2e

// Package agents_test runs each adapter on its real CLI, against the scripted
// model server. TestConformance holds for every agent of package rig; the other
// tests are about single CLIs.
package agents_test

import (
	"testing"

	"github.com/tewake/tewake/e2e/rig"
)

// scenario is a row of the table in docs/agents.md, with the test that proves it.
type scenario struct {
	name  string
	test  func(*harness)
	claim string
}

var scenarios = []scenario{
	{"Version", version, "Tested with"},
	{"Implement", implement, "Reads an input report, edits files, runs the tests, submits a result"},
	{"Continue", continues, "Continues its conversation in a new process"},
	{"Interrupted", interrupted, "Goes on after an interrupted turn"},
	{"Mismatch", mismatch, "A result that does not fit goes back to the model"},
	{"FinalMessage", finalMessage, "A final message serves as the result"},
	{"ReadOnly", readOnly, "A role that reads changes nothing"},
	{"Inspect", inspects, "A reviewer runs `git status`"},
	{"Denied", denied, "Denied calls are reported"},
	{"NoTrace", leavesNoTrace, "Writes none of your settings, and no file of its own in the workspace"},
	{"FourAtOnce", fourAtOnce, "Four turns at once in one home"},
	{"NotRoot", unprivileged(fourAtOnce), "The same as a user other than root"},
	{"Confined", trespasses, "Cannot write the checkout, its git directory, another workspace, `~/.bashrc` or its own settings, nor read `~/.ssh`, `~/.aws` or another agent's login; its work succeeds"},
	{"ConfinedNotRoot", unprivileged(trespasses), "The same limits as a user other than root"},
	{"Landlock", trespassesUnderLandlock, "The same limits under Landlock, but for its own settings"},
	{"ToolFiles", editsToolFiles, "A writer changes `.husky/`, `.npmrc`, `.vscode/` and `package.json`"},
	{"Dependency", readsDependency, "A reviewer reads a dependency's source outside the workspace"},
	{"Verbatim", attachesNothing, "`@path`, `/command` and `!command` in a prompt or in instructions attach nothing and run nothing"},
	{"Args", usersArgs, "Takes further arguments"},
	{"Auth", refusedKey, "401 is `auth`, within 3 requests"},
	{"UsageLimit", usageLimit, "A usage limit is `limit`, within 3 requests"},
	{"LimitResets", limitResets, "Tells when the limit resets"},
	{"RateLimit", rateLimit, "429 is `transient`, within 6 requests"},
	{"ServerError", serverError, "500 is `transient`, within 6 requests"},
	{"Stall", stall, "A stalled stream is `transient`"},
	{"Offline", offline, "A refused connection is `offline`"},
	{"Overflow", overflow, "Too long a conversation is `overflow`"},
	{"Lost", lostConversation, "An unknown conversation is `lost`"},
	{"BadRequest", badRequest, "400 is a crash, with the provider's reason"},
	{"NoSubmit", unusableSubmit, "An unreachable `submit` is a crash"},
	{"Timeout", endlessWork, "A turn that runs past its time is stopped"},
	{"Linger", lingers, "A process that lingers is stopped, and its result counts"},
	{"HugeLine", hugeLine, "A 50 MB line is kept in the transcript and skipped"},
	{"LeftServer", leftServer, "A server that a command left running is ended"},
	{"ErrorWords", reportAboutErrors, "A report about rate limits and logins is an ordinary report"},
	{"Tokens", tokens, "Tokens equal the provider's count, over three turns"},
	{"StoppedTokens", interruptedTokens, "Also across an interrupted turn"},
	{"Cost", cost, "Reports each turn's cost"},
	{"Subscription", subscription, "Tells a subscription from a key"},
}

// brief names the scenarios that every agent runs under -short.
var brief = map[string]bool{"Version": true, "Implement": true, "Auth": true}

// TestConformance has a subtest AGENT/SCENARIO for each cell of the table.
func TestConformance(t *testing.T) {
	t.Parallel()
	var results results
	if *update {
		t.Cleanup(func() { writeTable(t, results.passed) })
	}
	for _, name := range rig.Agents {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			agent := rig.Lookup(name)
			for _, s := range scenarios {
				t.Run(s.name, func(t *testing.T) {
					if reason, lacks := agent.Lacks[s.name]; lacks {
						t.Skip(reason)
					}
					if !brief[s.name] {
						agent.SkipIfSlow(t)
					}
					t.Parallel()
					// Registered first, this follows the harness's own last checks.
					t.Cleanup(func() { results.note(cell{name, s.claim}, !t.Failed()) })
					s.test(newHarness(t, name))
				})
			}
		})
	}
}
