package toolchain

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/text"
)

// No text of a manifest's reaches a shell, unless it is a plain name or quoted.
func FuzzManifests(f *testing.F) {
	f.Add(`{"packageManager": "pnpm@9;date", "workspaces": ["m*", "!$(x)"], "scripts": {"test": "vitest", "lint": "eslint ."}}`)
	f.Add("[project.optional-dependencies]\ndev = ['pytest>=8']\n'a;bc' = ['ruff']\n[dependency-groups]\n'$(x)' = ['pytest']\n[workspace]\nmembers = ['m']\n")
	f.Add("packages:\n  - m\n  - '{a,b}/**'\n")
	f.Add("module a\nuse (\n\t./m // b\n\t\"../c;d\"\n)\nreplace b => ./m\n")
	f.Add("option(A_TEST;date \"\" OFF)\noption(B_TEST \"\" OFF)\nif(B_TEST OR A_TEST;date)\nenable_testing()\nendif()\n")
	f.Add("test: a\ninclude Makefile\ndefine a\n\t./b\n")
	quoted, plain := regexp.MustCompile(`'[^']*'`), regexp.MustCompile(`^[\w./:=@,+-]*$`)
	f.Fuzz(func(t *testing.T, content string) {
		for _, names := range []string{
			"package.json m/package.json", "package.json pnpm-workspace.yaml pnpm-lock.yaml m/package.json", "go.work go.mod m/go.mod",
			"Cargo.toml m/Cargo.toml", "pyproject.toml uv.lock m/pyproject.toml", "pyproject.toml poetry.lock", "requirements.txt setup.cfg",
			"Makefile justfile Taskfile.yml mise.toml go.mod", "CMakeLists.txt", "pom.xml m/pom.xml", "composer.json phpunit.xml",
			"Gemfile Rakefile", "a.sln a.csproj m/b.csproj", "deno.jsonc m/deno.json", "pubspec.yaml",
		} {
			project := files{}
			for name := range strings.FieldsSeq(names) {
				project[name] = content
			}
			suite := Detect(Given{}, project.fs())
			commands, seen := slices.Clone(suite.Setup), map[string]bool{}
			for _, spec := range suite.Checks {
				if seen[spec.Name] || spec.Dir != "" && spec.Dir != "m" {
					t.Errorf("%s: the check %+v is there twice, or in no project", names, spec)
				}
				commands, seen[spec.Name] = append(commands, spec.Run), true
			}
			for _, command := range commands {
				for word := range strings.FieldsSeq(quoted.ReplaceAllString(command, "")) {
					if len(word) > 3 && !plain.MatchString(word) && strings.Contains(content, word) {
						t.Errorf("%s: %q is in the command %s", names, word, command)
					}
				}
			}
		}
	})
}

// Whatever a file is called and holds, a token that is added to it is found there.
func FuzzDiff(f *testing.F) {
	f.Add("a b/c_test.go", "func TestA(t *testing.T) {\n\tt.Skip()\n}")
	f.Add("\"日本\"\n.py", "++ b/other\ndiff --git a/x b/x\n@@ -1 +1 @@\n\\")
	f.Fuzz(func(t *testing.T, name, content string) {
		a, b := "a/"+name, "b/"+name
		if strconv.QuoteToASCII(name) != `"`+name+`"` {
			a, b = strconv.QuoteToASCII(a), strconv.QuoteToASCII(b)
		}
		lines := strings.ReplaceAll("\n"+content, "\n", "\n+") + "\n+key = ghp_" + strings.Repeat("a1", 18) + "\n"
		patch := "diff --git " + a + " " + b + "\n--- " + a + "\n+++ " + b + "\n@@ -0,0 +1 @@" + lines
		found, err := Secrets(strings.NewReader(patch), func(string) bool { return false })
		if err != nil || len(found) == 0 || slices.ContainsFunc(found, func(s Secret) bool { return s.Path != name }) {
			t.Errorf("found %v in %q: %v", found, patch, err)
		}
		for _, patch := range []string{patch, content} {
			concerns, err := Audit(strings.NewReader(patch), check.Suite{Checks: []check.Spec{{Name: "test", Run: content}}})
			if err != nil || slices.ContainsFunc(concerns, func(c Concern) bool { return c.Text == "" || strings.Contains(c.Text, "\n") }) {
				t.Errorf("the concerns of %q are %q: %v", patch, concerns, err)
			}
		}
	})
}

func FuzzCheckOutput(f *testing.F) {
	f.Add("2027-01-01T00:00:00Z \x1b[31m--- FAIL: TestA\r\nok\n", uint8(200))
	f.Add("?   \ta\t[no test files]\n", uint8(0))
	f.Add("running 0 tests\n"+strings.Repeat("é", 300), uint8(30))
	f.Fuzz(func(t *testing.T, piece string, times uint8) {
		output := strings.Repeat(piece[:min(len(piece), 1000)], int(times)+1) + "\n--- FAIL: TestLast\nerror: test failed\n"
		got := excerpt(t, strings.NewReader(output))
		if len(got) > excerptBytes || text.Printable(got) != got || !strings.HasSuffix(got, "error: test failed") {
			t.Errorf("the excerpt has %d bytes: %q", len(got), got)
		}
		for _, runner := range []string{runnerGo, runnerGoWork, runnerCargo} {
			if NoTests(check.Spec{Runner: runner}, int(times%2), output[max(0, len(output)-TailBytes+1):]) {
				t.Errorf("a failure of %s passes for no tests: %q", runner, output)
			}
		}
	})
}

func FuzzWithoutSecrets(f *testing.F) {
	f.Add("Set token = a1b2c3d4e5f6g7h8i9j0k1l2m3 and", "then -----BEGIN PRIVATE KEY-----")
	f.Fuzz(func(t *testing.T, before, after string) {
		token := "ghp_" + strings.Repeat("a1", 18)
		if got := WithoutSecrets(before + " " + token + " " + after); strings.Count(got, token) > strings.Count(before+after, token) {
			t.Errorf("the token is still in %q", got)
		}
	})
}
