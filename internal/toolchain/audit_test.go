package toolchain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/check"
)

// diff returns the diff of one file with one hunk; mode is an extra header.
func diff(path, mode string, lines ...string) string {
	if mode != "" {
		mode += " file mode 100644\n"
	}
	return fmt.Sprintf("diff --git a/%s b/%[1]s\n%s--- a/%[1]s\n+++ b/%[1]s\n@@ -1 +1 @@\n%[3]s\n", path, mode, strings.Join(lines, "\n"))
}

func edited(path string, lines ...string) string { return diff(path, "", lines...) }

func renamed(from, to string) string {
	return fmt.Sprintf("diff --git a/%s b/%s\nsimilarity index 100%%\nrename from %[1]s\nrename to %[2]s\n", from, to)
}

func audit(t *testing.T, patch string) string {
	t.Helper()
	concerns, err := Audit(strings.NewReader(patch), check.Suite{
		Setup: []string{"cd web && sh ./prepare.sh"},
		Checks: []check.Spec{
			{Name: "test", Run: `make test && npm run verify && sh "ci/my check.sh"`},
			{Name: "api", Run: "lint --config=rules.yml ./...", Dir: "api"},
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, c := range concerns {
		lines = append(lines, c.Path+": "+c.Text)
	}
	return strings.Join(lines, "\n")
}

const (
	goA = "func TestA(t *testing.T) {"
	goB = "func TestB(t *testing.T) {"
)

func TestAuditFinds(t *testing.T) {
	for _, tc := range [][2]string{
		{diff("a_test.go", "deleted", "-"+goA, "-}"), "a_test.go: deletes a test file"},
		{diff("tests/my run.sh", "deleted", "-exit 1"), "tests/my run.sh: deletes a test file"},
		{`diff --git "a/\350\250\210_test.go" "b/\350\250\210_test.go"` + "\ndeleted file mode 100644\n", "計_test.go: deletes a test file"},
		{renamed("a_test.go", "a_test.go.off"), "a_test.go.off: renames the test file a_test.go to a name that test runners pass over"},

		{edited("a_test.go", "-"+goA, "-}", " ", "+"+goB), "a_test.go: removes tests: TestA"},
		{edited("a_test.go", "-"+goA, "+// "+goA), "a_test.go: removes tests: TestA"},
		{edited("a.test.ts", "-  it('adds', () => {", "-  test.each([1])(`sums`, f)"), "a.test.ts: removes tests: adds; sums"},
		{edited("test_a.py", "-    async def test_a(self):"), "test_a.py: removes tests: test_a"},
		{edited("src/lib.rs", "-#[test]", " fn adds() {"), "src/lib.rs: removes tests: adds"},

		{edited("a_test.go", " "+goA, "+\tt.Skip()"), "a_test.go: skips or narrows tests: t.Skip()"},
		{edited("a_test.go", "+//go:build never"), "a_test.go: skips or narrows tests: //go:build never"},
		{diff("a_test.go", "new", "+//go:build ignore"), "a_test.go: skips or narrows tests: //go:build ignore"},
		{edited("a.spec.js", "-it('a', f)", "+it.only('a', f)"), "a.spec.js: skips or narrows tests: it.only('a', f)"},
		{edited("__tests__/a.jsx", "+xdescribe('a', f)"), "__tests__/a.jsx: skips or narrows tests: xdescribe('a', f)"},
		{edited("tests/a.py", "+@pytest.mark.xfail"), "tests/a.py: skips or narrows tests: @pytest.mark.xfail"},
		{edited("src/lib.rs", " #[test]", "+#[ignore]", " fn a() {"), "src/lib.rs: skips or narrows tests: #[ignore]"},

		{edited("ci/my check.sh", "+exit 0"), "ci/my check.sh: changes a file that the check test names"},
		{edited("api/rules.yml", "+x"), "api/rules.yml: changes a file that the check api names"},
		{diff("web/prepare.sh", "deleted", "-x"), "web/prepare.sh: deletes a file that the set-up names"},
		{edited("Makefile", "+x"), "Makefile: changes a file that tells make what to run"},
		{diff(".golangci.yml", "new", "+x"), ".golangci.yml: adds the configuration of a linter or test runner"},
		{renamed("jest.config.js", "old.js"), "old.js: renames jest.config.js, the configuration of a linter or test runner"},
		{edited("package.json", `-"test": "jest",`, `+"test": "true",`), `package.json: changes how the checks run: + "test": "true"; - "test": "jest"`},
		{edited("package.json", `+"verify": "true"`), `package.json: changes how the checks run: + "verify": "true"`},
		{edited("pyproject.toml", " [tool.ruff]", "+exclude = ['src']"), "pyproject.toml: changes how the checks run: + exclude = ['src']"},
		{edited("pyproject.toml", "+addopts = '-k fast'"), "pyproject.toml: changes how the checks run: + addopts = '-k fast'"},
	} {
		if got := audit(t, edited("first.go", "+x")+tc[0]+edited("last.go", "-x")); got != tc[1] {
			t.Errorf("%s got: %s\nwant: %s", tc[0], got, tc[1])
		}
	}
}

func TestAuditPassesOverOrdinaryWork(t *testing.T) {
	for name, patch := range map[string]string{
		"nothing":         "",
		"new test":        diff("a_test.go", "new", "+//go:build linux", "+"+goA),
		"new TestMain":    diff("a_test.go", "new", "+func TestMain(m *testing.M) {"),
		"renamed test":    edited("a_test.go", "-"+goA, "+"+goB, " }"),
		"moved test":      edited("a_test.go", "-"+goA) + edited("b_test.go", "+"+goA),
		"moved file":      diff("a_test.go", "deleted", "-"+goA) + diff("b_test.go", "new", "+"+goA),
		"renamed file":    renamed("a_test.go", "b_test.go"),
		"indented skip":   edited("a_test.go", "-\tt.Skip()", "+\t\tt.Skip()"),
		"removed skip":    edited("a.test.js", "-it.skip('a', f)", "+it('a', f)"),
		"not a test":      edited("stream.js", "+context.skip(1)", "-test('x')") + edited("src/lib.rs", "-fn helper() {"),
		"fixture":         diff("tests/data.json", "deleted", "-{}"),
		"diff in a file":  edited("notes.md", "+diff --git a/a_test.go b/a_test.go", "+deleted file mode 100644"),
		"new script":      edited("package.json", `-"test": "jest"`, `+"test": "jest",`, `+"build": "tsc"`),
		"new dependency":  edited("package.json", ` "devDependencies": {`, `+"lint-staged": "^1",`, `+"jest": "^29",`, `+"npm": "^10"`),
		"Python extra":    edited("pyproject.toml", " [tool.ruff]", " [project.optional-dependencies]", "+test = ['pytest']"),
		"unused justfile": edited("justfile", "+x"),
	} {
		if got := audit(t, patch); got != "" {
			t.Errorf("%s: %s", name, got)
		}
	}
}
