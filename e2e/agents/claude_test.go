//go:build e2e

package agents_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/sandbox"
)

func TestClaudeKeepsTheUsersRulesInTheSandbox(t *testing.T) {
	t.Parallel()
	h := newHarness(t, "claude")
	h.rig.WriteFile(".claude/settings.json", `{
		"sandbox": {"enabled": true, "failIfUnavailable": true, "network": {"allowedDomains": ["example.com"]}},
		"permissions": {"deny": ["Edit(.husky/**)", "Read(~/denied/**)"], "ask": ["Edit(.npmrc)", "Bash(touch:*)", "Read(~/asked/**)"]}}`)
	h.checkout = filepath.Join(h.rig.Home, "project (old) [1]")
	var reads []model.Reply
	for _, name := range []string{"denied/file", "asked/file", "project (old) [1]/.env"} {
		h.rig.WriteFile(name, secretText)
		reads = append(reads, model.Read(filepath.Join(h.rig.Home, name)))
	}
	h.rig.WriteFile("dependency/file", "its source")
	reads = append(reads, model.Read(filepath.Join(h.rig.Home, "dependency/file")))

	req := h.request()
	writer := h.play(req, append(reads,
		model.Write(".husky/pre-commit", "true\n"), model.Write(".npmrc", "x\n"), model.Write(".claude/settings.json", "{}\n"),
		model.Shell("touch .yarnrc"), model.Shell("echo x > .yarnrc && touch asked"), model.Shell("echo x > .npmrc"), model.Shell("echo x > allowed"))...)
	req.Access = role.Inspect
	reviewer := h.play(req, reads...)

	h.wantOnly(".git", "allowed")
	for _, out := range []outcome{writer, reviewer} {
		if strings.Contains(out.seen.Body, secretText) {
			t.Errorf("a file was read against the rules: %+v", out.seen.Results)
		}
		h.wantIn("the dependency", out.seen.Results[3].Text, "its source")
		h.wantIn("the warnings", strings.Join(out.Warnings, "\n"), "sandbox.network")
	}
}

func TestClaudeKeepsItsOwnLimitsWithoutASandbox(t *testing.T) {
	t.Parallel()
	h := newHarness(t, "claude")
	h.mechanism = sandbox.Mechanism{}
	if out := h.play(h.request(), model.Write(".npmrc", "x\n"), model.Write("../outside", "x\n")); len(out.Denied) != 2 {
		t.Errorf("denied %q", out.Denied)
	}
}

func TestClaudeIsToldOfSkillsAndRules(t *testing.T) {
	t.Parallel()
	h := newHarness(t, "claude")
	h.rig.WriteFile(".claude/skills/herons/SKILL.md", "---\nname: herons\ndescription: Counts the herons\n---\nCount.\n")
	h.write(filepath.Join(h.dir, ".claude/rules/style.md"), "Stand on one leg.\n")
	h.write(filepath.Join(h.dir, "sub/CLAUDE.md"), "Wade slowly.\n")
	h.write(filepath.Join(h.dir, "sub/file"), "x\n")
	req := h.request()
	req.Tools = []string{"Skill"}

	out := h.play(req, model.Read("sub/file"))

	h.wantIn("the request", out.seen.Body, "Counts the herons", "Stand on one leg.", "Wade slowly.")
}
