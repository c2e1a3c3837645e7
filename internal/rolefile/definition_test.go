package rolefile

import (
	"reflect"
	"strings"
	"testing"
)

func TestReadDefinition(t *testing.T) {
	const claude, copilot = ".claude/agents/a.md", ".github/agents/a.agent.md"
	for _, tc := range []struct {
		name, path, content string
		want                File
	}{
		{
			"valid YAML", claude,
			"---\nname: ledger\ndescription: >\n  Audits sums.\n  model: none\nmodel: sonnet # cheap\n---\n\nAdd it up.\n\n---\n\nTwice.\n",
			File{Body: "Add it up.\n\n---\n\nTwice.", Model: "sonnet", Agent: "claude"},
		},
		{
			"an unquoted colon", claude,
			"---\nname: ledger\ndescription: Audits sums. Example: <case>user: \"Is it even?\"\\nreply: 'No'</case>\nmodel: \"opus\"\ncolor: teal\n---\nAdd it up.",
			File{Body: "Add it up.", Model: "opus", Agent: "claude"},
		},
		{
			"a description over unindented lines", claude,
			"---\ndescription: Audits sums.\n\n<case>\nuser: is it even\n</case>\nmodel: haiku\n---\nAdd it up.",
			File{Body: "Add it up.", Model: "haiku", Agent: "claude"},
		},
		{
			"tools as a string, in a plugin's folder", "agents/帳簿.md",
			"---\ndescription: 帳簿の合計を検算する。\ntools: Edit, Bash\nmodel: haiku\npermissionMode: bypassPermissions\n---\n# 検算\n\n二度数える。\n",
			File{Body: "# 検算\n\n二度数える。", Model: "haiku", Agent: "claude", Ignored: []string{"tools", "permissionMode"}},
		},
		{
			"tools as a list, and Copilot's label", copilot,
			"---\ntools:\n  - edit\n  - shell\nmodel: 'Large 2 (copilot)'\n---\n二度数える。\n",
			File{Body: "二度数える。", Model: "Large 2 (copilot)", Agent: "copilot", Ignored: []string{"tools"}},
		},
		{"a list of models", copilot, "---\nmodel: [sonnet, other]\n---\nAdd.", File{Body: "Add.", Model: "sonnet", Agent: "copilot"}},
		{"no front matter", claude, "# Ledger\n\nmodel: opus\n", File{Body: "# Ledger\n\nmodel: opus", Agent: "claude"}},
		{"empty front matter", claude, "---\n---\nAdd.", File{Body: "Add.", Agent: "claude"}},
		{"prose between rules", claude, "---\nAdd it up.\n---\nTwice.", File{Body: "---\nAdd it up.\n---\nTwice.", Agent: "claude"}},
		{"inherit", claude, "---\nmodel: inherit\n---\nAdd.", File{Body: "Add.", Agent: "claude"}},
		{"replace is not its to say", claude, "---\nreplace: false\n---\nAdd.", File{Body: "Add.", Agent: "claude"}},
		{"for no known agent", "docs/a.md", "---\nmodel: large\n---\nAdd.", File{Body: "Add.", Model: "large"}},
		{"saved on Windows", claude, "\ufeff--- \r\nModel: opus\r\n---\r\nAdd.\r\nUp.\r\n", File{Body: "Add.\nUp.", Model: "opus", Agent: "claude"}},
		{
			"nested beyond the parser's bound", claude,
			"---\nx: " + strings.Repeat("[", 5*maxTokens) + "\nmodel: opus\n---\nAdd.",
			File{Body: "Add.", Model: "opus", Agent: "claude"},
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			got, err := ReadDefinition(project(t, map[string]string{tc.path: tc.content}), tc.path)
			must(t, err)
			tc.want.Path, tc.want.Replace = tc.path, true
			if !reflect.DeepEqual(got, tc.want) {
				t.Errorf("got  %+v\nwant %+v", got, tc.want)
			}
		})
	}
}
