package toolchain

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/check"
)

var (
	gradleSettings = []string{"settings.gradle", "settings.gradle.kts"}
	gradleFiles    = slices.Concat(gradleSettings, []string{"build.gradle", "build.gradle.kts"})
)

// jvmTests matches the folders of tests, such as src/test and src/commonTest.
const jvmTests = "**/src/*{test,Test}*"

// wrapperOr returns the command that starts a build, and what that needs. A
// project's wrapper comes first, since it fetches the version that the project pins.
func wrapperOr(f folder, wrapper, program string) (start string, needs []string) {
	if f.has(wrapper) {
		return f.script(wrapper), []string{"java"}
	}
	return program, []string{program}
}

func detectMaven(f folder) recipe {
	start, needs := wrapperOr(f, "mvnw", "mvn")
	pom := f.read("pom.xml")
	return recipe{
		// The phase verify includes integration tests, which the phase test leaves out.
		test: check.Spec{
			Run:    start + " --batch-mode --fail-at-end verify",
			Runner: runnerMaven,
			Report: "**/target/*-reports/TEST-*.xml",
		},
		needs: needs,
		idle:  !f.holds(jvmTests),
		owns: func(module folder) bool {
			below, isBelow := f.pathTo(module)
			top, _, _ := strings.Cut(below, "/")
			listed := regexp.MustCompile(`<(module|subproject)>\s*(\./)?` + regexp.QuoteMeta(strings.ToValidUTF8(top, "")) + `\s*[/<]`)
			return isBelow && (top == "src" || listed.MatchString(pom))
		},
	}
}

func detectGradle(f folder) recipe {
	start, needs := wrapperOr(f, "gradlew", "gradle")
	settings := scriptWords(f.read(f.first(gradleSettings...)))
	return recipe{
		// A daemon would be shared between workspaces, and ended with the first check.
		test: check.Spec{
			Run:    start + " --no-daemon --console=plain --continue check",
			Runner: runnerGradle,
			Report: "**/build/test-results/**/TEST-*.xml",
		},
		needs: needs,
		idle:  !f.holds(jvmTests),
		// A folder with settings is a build of its own, unless this one includes it.
		owns: func(part folder) bool {
			below, isBelow := f.pathTo(part)
			included := below == "buildSrc" || slices.Contains(settings, below)
			return isBelow && (part.first(gradleSettings...) == "" || included)
		},
	}
}
