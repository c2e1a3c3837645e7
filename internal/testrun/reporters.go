package testrun

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// A reporter is a test program without a hook, whose JUnit report is known to
// hold every reason why it failed.
type reporter struct {
	programs []string
	// goals holds the only words beside options that it may be given, if it also
	// does other things than run tests.
	goals []string
	// never holds texts that must be in none of its arguments, nor in its settings.
	// They make it stop early, or fail for another reason than a test.
	never    []string
	settings []string
}

var reporters = []reporter{
	{programs: []string{"ctest"}, never: []string{"stop-on-failure", "stopOnFailure", "stop-time"}, settings: []string{"CMakePresets.json"}},
	{programs: []string{"deno"}, never: []string{"--fail-fast", "task", "run"}},
	{
		programs: []string{"phpunit"},
		never:    []string{"--stop-on-", "--fail-on-", "stopOn", "failOn"},
		settings: []string{"phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"},
	},
	{programs: []string{"rspec"}, never: []string{"fail-fast", "fail_fast", "minimum_coverage"}, settings: []string{".rspec", "spec/spec_helper.rb"}},
	// Maven and Gradle leave out the projects that follow one that failed.
	{
		programs: []string{"mvn", "mvnw"},
		goals:    []string{"clean", "test"},
		never:    []string{"<module>", "skipAfterFailureCount", "<phase>test</phase>"},
		settings: []string{"pom.xml", ".mvn/maven.config"},
	},
	{
		programs: []string{"gradle", "gradlew"},
		goals:    []string{"clean", "cleanTest", "test"},
		never:    []string{"--fail-fast", "failFast", "include ", "include(", "finalizedBy"},
		settings: []string{"settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts"},
	},
}

func reporterOf(words []string) *reporter {
	for i, r := range reporters {
		if slices.Contains(r.programs, path.Base(words[0])) {
			return &reporters[i]
		}
	}
	return nil
}

// endsInReport reports whether a JUnit report can only have come from the last of
// the steps, and holds every reason why that step failed.
func endsInReport(files fs.FS, steps []step) bool {
	if len(steps) == 0 || slices.ContainsFunc(steps, func(s step) bool { return s.opaque }) {
		return false
	}
	last := steps[len(steps)-1]
	r := reporterOf(last.words)
	othersMayReport := slices.ContainsFunc(steps[:len(steps)-1], func(s step) bool { return reporterOf(s.words) != nil })
	if r == nil || othersMayReport || len(likelyRunners(steps)) > 0 {
		return false
	}
	args := last.words[1:]
	if r.goals != nil {
		goals := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
		isOther := func(goal string) bool { return !slices.Contains(r.goals, goal) }
		if slices.ContainsFunc(goals, isOther) {
			return false
		}
	}
	told := strings.Join(args, " ")
	for _, name := range r.settings {
		told += "\n" + readText(files, path.Join(last.dir, name))
	}
	return !strings.Contains(told, unknown) && !slices.ContainsFunc(r.never, func(s string) bool { return strings.Contains(told, s) })
}
