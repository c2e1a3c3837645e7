package toolchain

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A language says what tests look like in one kind of source file.
type language struct {
	// declares matches a line that starts a test; the group that matched
	// is its name.
	declares *regexp.Regexp
	// marks, if set, matches the attribute that must come before such a line.
	marks *regexp.Regexp
	// disables matches a line that keeps tests from running or from counting.
	disables *regexp.Regexp
}

var languages = sync.OnceValue(func() map[string]*language {
	re := regexp.MustCompile
	script := &language{
		declares: re(`^(?:[xf]?it|x?test|Deno\.test)(?:\.\w+(?:\(.*?\))?)*\(\s*(?:'(.*?)'|"(.*?)"|` + "`(.*?)`" + `|$)`),
		disables: re(`\b(it|test|describe|suite|context|t|this|ctx)(\.\w+)*\.(skip|only|todo|skipIf|runIf|fixme|failing|fails)\b|` +
			`^(xit|xtest|xdescribe|fit|fdescribe)[.(]|[{,]\s*(skip|only|todo):\s*(true|['"])`),
	}
	all := map[string]*language{
		".go": {
			declares: re(`^func (?:\(.*?\) )?((?:Test|Fuzz|Example)\w*)\(|^t\.Run\("(.*?)"`),
			disables: re(`\b(t|tb|b|f|s|suite|T\(\))\.Skip(f|Now)?\(|^//go:build |^// \+build `),
		},
		".py": {
			declares: re(`^(?:async )?def (test\w*)\(`),
			disables: re(`\bmark\.(skip|skipif|xfail)\b|\bpytest\.(skip|xfail|importorskip)\(|\.skipTest\(|\bSkipTest\(|` +
				`^@(unittest\.)?(skip|skipIf|skipUnless|expectedFailure)\b|^collect_ignore|__test__\s*=\s*False`),
		},
		".rs": {
			declares: re(`\bfn (\w+)`),
			marks:    re(`^#\[(\w+::)*(test|rstest)\b`),
			disables: re(`#\[(cfg_attr\(.*,\s*)?ignore\b|^#!?\[cfg\((any\(\)|false)\)\]`),
		},
	}
	for _, ext := range []string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"} {
		all[ext] = script
	}
	return all
})

// testLanguage returns the language of a file that can hold tests, or nil.
// Any Rust file can.
func testLanguage(file string) *language {
	if ext := path.Ext(file); ext == ".rs" || IsTestFile(file) {
		return languages()[ext]
	}
	return nil
}

// IsTestFile reports whether file holds tests, going by its name and folders.
func IsTestFile(file string) bool {
	ext := path.Ext(file)
	if ext == ".go" {
		return named(file, "*_test.go") && !named(file, "_*", ".*")
	}
	if !slices.Contains(sourceExtensions, ext) {
		return false
	}
	inTestFolder := slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(dir string) bool {
		return dir == "test" || dir == "tests" || dir == "__tests__" || dir == "spec" || dir == "e2e"
	})
	return inTestFolder || named(strings.TrimSuffix(file, ext), `*[._\-]test`, `*[._\-]spec`, `test[_\-]*`, "test", "tests", "conftest", "*Test", "*Tests")
}

var sourceExtensions = []string{
	".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".py", ".rs",
	".sh", ".bats", ".rb", ".php", ".java", ".kt", ".cs", ".swift", ".c", ".cc", ".cpp", ".exs", ".dart",
}
