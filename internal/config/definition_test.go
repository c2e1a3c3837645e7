package config

import (
	"path/filepath"
	"testing"
)

func plannerFile(path string) string { return "roles:\n  planner:\n    file: " + path + "\n" }

func TestDefinitionPath(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	for _, tc := range []struct{ name, user, project, want string }{
		{"relative", "", plannerFile("./.claude/agents/../agents/a.md"), ".claude/agents/a.md"},
		{"spaces and brackets", "", plannerFile(`" my [agents]/計画.md "`), "my [agents]/計画.md"},
		{"the user's, relative", plannerFile("docs/a.md"), "", "docs/a.md"},
		{"the user's, absolute", plannerFile("/opt//agents/a.md"), "", "/opt/agents/a.md"},
		{"the user's, at home", plannerFile("~/.claude/agents/a.md"), "", filepath.Join(home, ".claude/agents/a.md")},
		{"the project overrides", plannerFile("~/a.md"), plannerFile("b.md"), "b.md"},
		{"the project restores", plannerFile("~/a.md"), plannerFile(`""`), ""},
		{"no value is absent", plannerFile("a.md"), plannerFile(""), "a.md"},
		{"another field leaves it", plannerFile("a.md"), "roles: {planner: {model: m}}", "a.md"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got := mustLoad(t, tc.user, tc.project).Roles["planner"].File; got != tc.want {
				t.Errorf("the file is %q, want %q", got, tc.want)
			}
		})
	}
}

func TestProjectNamesOnlyItsOwnDefinitions(t *testing.T) {
	for path, cause := range map[string]string{
		"/opt/a.md":       "only its own files",
		"~/a.md":          "only its own files",
		"../a.md":         "outside the project",
		"docs/../../a.md": "outside the project",
		`C:\agents\a.md`:  "absolute",
		"[a.md, b.md]":    "not a list",
	} {
		t.Run(path, func(t *testing.T) {
			_, err := load(t, "", plannerFile(path))
			wantFault(t, err, FileName+":3: ", "roles.planner.file", cause)
		})
	}
}

func TestDefinitionAtHomeNeedsHome(t *testing.T) {
	t.Setenv("HOME", "relative")
	_, err := load(t, plannerFile("~/a.md"), "")
	wantFault(t, err, "HOME is not set")
}
