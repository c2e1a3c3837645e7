package config

import (
	"strings"
	"testing"
)

func TestMistakes(t *testing.T) {
	for _, tc := range []struct{ file, line, cause, remedy string }{
		{"jobs: 2\nagnet: claude", "2", "unknown key \"agnet\"\n  2 | agnet: claude", `"agent"`},
		{"Jobs: 2", "1", "unknown key", `"jobs"`},
		{"checkJobs: 2", "1", "unknown key", `"check_jobs"`},
		{"frobnicate: 2", "1", "unknown key", "Use one of: agent, agents"},
		{"budget:\n  used: 2", "2", `"used" in budget`, `"usd"`},
		{"budget:\n  usd:2", "2", "usd:2", "space after the colon"},
		{"checks:\n  a: {run: x, path: [a]}", "2", "in checks.a", `"paths"`},
		{"agents: {claude: {models: {dep: x}}}", "1", "in agents.claude.models", `"deep"`},
		{"roles:\n  reviewer: {}", "2", "unknown role", `"code-reviewer"`},
		{"roles:\n  planner:\n    skip: true", "3", "cannot be skipped", "Remove"},
		{"agent: cluade", "1", "unknown agent", `"claude"`},
		{"roles:\n  planner: {agent: mien}\nagents: {mine: {command: [x]}}", "2", "unknown agent", `"mine"`},
		{"agents:\n  mine: {models: {deep: x}}", "2", "has no command", "needs a command"},
		{"agents: {mine: {command: run me}}", "1", "must be a list", "brackets"},
		{`agents: {mine: {command: [""]}}`, "1", "no program", "Start the list"},
		{"notify: [say]", "1", "only in your own file", "XDG_CONFIG_HOME"},

		{"agents: {x: {acp: [y], command: [z]}}", "1", "both command and acp", "Keep one"},
		{"roles: {planner: {fallback: {agent: codx}}}", "1", "unknown agent", `"codex"`},
		{"roles: {planner: {fallback: codex}}", "1", "keys with values", ""},
		{"agents: {codex: {env: {A B: c}}}", "1", "name of a variable", ""},
		{"agents: {codex: {prices: {input: 1}}}", "1", "needs input and output", "million"},
		{"agents: {codex: {prices: {input: -1, output: 2}}}", "1", "zero or more", ""},
		{"reviews: {replies: aks}", "1", "one of auto, ask, off", `"ask"`},
		{"forges: {a: {kind: gitea}}", "1", "only in your own file", ""},
		{"fleet: {temporal: 'a:1'}", "1", "allowed only in your own file", ""},

		{"jobs: 0", "1", "jobs must be a whole number above zero", ""},
		{"jobs: 1.5", "1", "whole number", ""},
		{"jobs: [1]", "1", "not a list", ""},
		{"budget: {turns: -1}", "1", "budget.turns", ""},
		{"budget: {usd: 0}", "1", "above zero", "leave the key out"},
		{"budget: {usd: NaN}", "1", "above zero", ""},
		{"budget:\n  tokens: 5,000", "2", `"5,000"`, "commas"},
		{"timeouts: {turn: 60}", "1", "duration", "45m"},
		{"timeouts: {turn: 0s}", "1", "above zero", ""},
		{"roles: {refactorer: {skip: maybe}}", "1", "true or false", ""},
		{"- jobs: 1", "1", "the file must be keys with values", ""},

		{"protect: ['a[']", "1", "not a valid pattern", ""},
		{"protect: ['!a']", "1", "cannot exclude", ""},
		{"copy:\n  - ok\n  - ../.env", "3", "outside the project", "relative"},
		{"generated:\n  - *.pb.go", "2", "alias", "quotes"},
		{"copy: [.env、.npmrc]", "1", "full-width comma", ""},

		{"checks:\n  ../x: y", "2", "cannot be the name", ""},
		{"checks: {Setup: y}", "1", "reserved", ""},
		{"checks: {a: x, A: y}", "1", "letter case", ""},
		{"checks:\n  test:\n", "2", "no command", ""},
		{"checks: {a: {dir: x}}", "1", "no command", ""},
		{"checks: {a: {run: x, stage: merge}}", "1", "must be land", ""},
		{"checks: {a: {run: x, dir: /tmp}}", "1", "absolute", ""},
		{"checks:\n  a: [ -f x ]", "2", "must be a command", "quotes"},
		{"checks:\n  a: ! grep TODO x", "2", "tag", "quotes"},
		{"checks:\n  a: echo a: b", "2", "not valid YAML", "quotes"},

		{"jobs: 1\nagent: codex\njobs: 2", "3", `duplicate key "jobs", first given on line 1`, ""},
		{"jobs: 1\n---\njobs: 2", "3", "second YAML document", ""},
		{"checks:\n\ttest: x", "2", "tab", "spaces"},
		{"checks:\n  a: x\n  \tb: y", "3", "tab", "spaces"},
		{"```yaml\njobs: 2\n```", "1", "code fence", ""},
		{"jobs：2", "1", "full-width colon", ""},
		{"jobs：2\nagent: codex", "1", "full-width colon", ""},
		{"agent: codex\njobs： 2\nlanguage: ja", "2", "full-width colon", ""},
		{"checks:\n  test：make", "2", "full-width colon", ""},
		{"budget: {usd：2}", "1", "full-width colon", ""},
		{"checks:\n\u3000test: x", "2", "full-width space", ""},
		{"agent: codex\njobs:\u30002", "2", "full-width space", ""},
		{"jobs: 1\n# \x93\xfa\x96\x7b", "2", "not UTF-8", "UTF-8"},
	} {
		t.Run(tc.file, func(t *testing.T) {
			_, err := load(t, "", tc.file)
			wantFault(t, err, FileName+":"+tc.line+": ", tc.cause, tc.remedy)
		})
	}
}

func TestOversizedFile(t *testing.T) {
	_, err := load(t, "", strings.Repeat("#", maxFileBytes+1))
	wantFault(t, err, "64 KiB")
	_, err = load(t, "", "copy: "+strings.Repeat("[", maxTokens))
	wantFault(t, err, "limit of 5000")
}

func FuzzFile(f *testing.F) {
	f.Add(everyKey)
	f.Add("a: &a [*a]\n<<: [*a]\n? b\n: !!str c\nsetup: >-\n  x\n")
	f.Fuzz(func(t *testing.T, content string) {
		d := decoder{config: Default(), known: testNames}
		root, err := parse(FileName, content)
		if err == nil {
			err = d.apply(root, true)
		}
		if err != nil {
			wantFault(t, err, FileName)
		}
	})
}

func TestCredentialIsRefusedAndNotQuoted(t *testing.T) {
	_, err := load(t, "agents: {codex: {env: {DB_PASSWORD_PROD: made-up-value}}}", "")
	wantFault(t, err, "would be stored")
	_, err = load(t, "agents: {codex: {env: {MY_API_KEY: sk-123456789}}}", "")
	wantFault(t, err, "tewake.yaml:1", "would be stored", "$MY_API_KEY")
	if strings.Contains(err.Error(), "sk-123456789") {
		t.Errorf("the error shows the credential: %v", err)
	}
}
