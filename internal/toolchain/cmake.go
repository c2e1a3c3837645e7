package toolchain

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tewake/tewake/internal/check"
)

const cmakeLists = "CMakeLists.txt"

func detectCMake(f folder) recipe {
	if f.above(cmakeLists) { // a subdirectory of that project, or a part of its tests
		return recipe{idle: true}
	}
	hasTests, options := readCMakeLists(f.read(cmakeLists))
	if !hasTests {
		return recipe{idle: true}
	}
	const build = outputFolder + "/cmake"
	configure := "cmake -S . -B " + build
	for _, option := range options {
		configure += " -D" + option + "=ON"
	}
	return recipe{
		test: check.Spec{
			Run: makeOutputFolder + configure + " && cmake --build " + build +
				" && ctest --test-dir " + build + " --output-on-failure --no-tests=error --output-junit junit.xml",
			Runner: runnerCTest,
			Report: build + "/junit.xml",
		},
		needs:   []string{"cmake", "ctest"},
		ciWords: []string{"ctest"},
	}
}

// cmakeCall matches a command at the start of a line, with its arguments up to the
// first closing parenthesis that is not quoted.
var cmakeCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*(\w+)[ \t]*\(((?:"[^"]*"|[^")])*)\)`)
})

// readCMakeLists reports whether a project enables CTest, and returns the options
// for tests that are off by default and that its tests depend on.
func readCMakeLists(content string) (hasTests bool, options []string) {
	var offByDefault []string
	var conditions [][]string // the words of each enclosing if
	for _, call := range cmakeCall().FindAllStringSubmatch(content, -1) {
		name, arguments := strings.ToLower(call[1]), scriptWords(call[2])
		first := ""
		if len(arguments) > 0 {
			first = arguments[0]
		}
		enablesTests := name == "enable_testing" || name == "include" && first == "CTest"
		hasTests = hasTests || enablesTests
		switch {
		case name == "option" && strings.Contains(first, "TEST") && plainName().MatchString(first):
			if strings.EqualFold(arguments[len(arguments)-1], "OFF") {
				offByDefault = append(offByDefault, first)
			}
		case name == "if":
			conditions = append(conditions, arguments)
		case (name == "else" || name == "elseif") && len(conditions) > 0:
			conditions[len(conditions)-1] = arguments
		case name == "endif" && len(conditions) > 0:
			conditions = conditions[:len(conditions)-1]
		case enablesTests, name == "add_subdirectory" && (first == "test" || first == "tests"):
			for _, words := range conditions {
				i := slices.IndexFunc(words, func(word string) bool { return slices.Contains(offByDefault, word) })
				if i >= 0 && (i == 0 || words[i-1] != "NOT") && !slices.Contains(options, words[i]) {
					options = append(options, words[i])
				}
			}
		}
	}
	return hasTests, options
}
