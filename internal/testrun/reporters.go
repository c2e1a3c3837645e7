package testrun

import (
	"bytes"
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

var (
	mavenSettings = []string{"pom.xml", ".mvn/maven.config"}
	// Maven and Gradle leave out the projects that depend on one that failed.
	mavenStops = []string{"<module>", "skipAfterFailureCount"}
)

var reporters = []reporter{
	{programs: []string{"ctest"}, never: []string{"stop-on-failure", "stopOnFailure", "stop-time"}, settings: []string{"CMakePresets.json"}},
	{programs: []string{"deno"}, never: []string{"--fail-fast", " task ", " run "}},
	{
		programs: []string{"phpunit"},
		never:    []string{"--stop-on-", "--fail-on-", "stopOn", "failOn"},
		settings: []string{"phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"},
	},
	{
		programs: []string{"mvn", "mvnw"},
		goals:    []string{"clean", "test"},
		never:    append([]string{"<phase>test</phase>"}, mavenStops...),
		settings: mavenSettings,
	},
	{ // The later phases check nothing more, unless a plugin is bound to them.
		programs: []string{"mvn", "mvnw"},
		goals:    []string{"clean", "test", "package", "verify"},
		never:    append([]string{"<execution>", "<parent>"}, mavenStops...),
		settings: mavenSettings,
	},
	{
		programs: []string{"gradle", "gradlew"},
		goals:    []string{"clean", "cleanTest", "test"},
		never:    []string{"--fail-fast", "failFast", "include ", "include(", "finalizedBy"},
		settings: []string{"settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts"},
	},
}

func isReporter(words []string) bool {
	return slices.ContainsFunc(reporters, func(r reporter) bool { return slices.Contains(r.programs, path.Base(words[0])) })
}

// endsInReport reports whether a JUnit report can only have come from the last of
// the steps, and holds every reason why that step failed.
func endsInReport(files fs.FS, steps []step) bool {
	if len(steps) == 0 || slices.ContainsFunc(steps, func(s step) bool { return s.opaque }) {
		return false
	}
	last := steps[len(steps)-1]
	othersMayReport := slices.ContainsFunc(steps[:len(steps)-1], func(s step) bool { return isReporter(s.words) })
	if othersMayReport || len(namedRunners(steps)) > 0 {
		return false
	}
	return slices.ContainsFunc(reporters, func(r reporter) bool { return r.fits(files, last) })
}

func (r reporter) fits(files fs.FS, s step) bool {
	isOtherGoal := func(arg string) bool { return !strings.HasPrefix(arg, "-") && !slices.Contains(r.goals, arg) }
	if !slices.Contains(r.programs, path.Base(s.words[0])) || r.goals != nil && slices.ContainsFunc(s.words[1:], isOtherGoal) {
		return false
	}
	told := strings.Join(s.words, " ")
	for _, name := range r.settings {
		told += "\n" + readText(files, path.Join(s.dir, name))
	}
	return !strings.Contains(told, unknown) && !slices.ContainsFunc(r.never, func(text string) bool { return strings.Contains(told, text) })
}

// crashes holds what a reporter prints about a crash that it leaves out of its report.
var crashes = []string{
	"The forked VM terminated", "There was a timeout in the fork", // Maven
	"finished with non-zero exit value", // Gradle
	"(uncaught error)",                  // Deno
}

// A crashFinder looks for crashes in what is written to it.
type crashFinder struct {
	found  bool
	recent []byte
}

func (c *crashFinder) Write(data []byte) (int, error) {
	const overlap = 100 // longer than any of crashes
	c.recent = append(c.recent, data...)
	for _, crash := range crashes {
		c.found = c.found || bytes.Contains(c.recent, []byte(crash))
	}
	c.recent = append(c.recent[:0], c.recent[max(0, len(c.recent)-overlap):]...)
	return len(data), nil
}
