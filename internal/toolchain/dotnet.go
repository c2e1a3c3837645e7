package toolchain

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tewake/tewake/internal/check"
)

var (
	dotnetSolutions = []string{"*.sln", "*.slnx"}
	dotnetProjects  = []string{"*.csproj", "*.fsproj", "*.vbproj"}
	dotnetFiles     = slices.Concat(dotnetSolutions, dotnetProjects)
)

// testProject matches what makes a project file one of tests.
var testProject = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)"(Microsoft\.NET\.Test\.Sdk|MSTest|xunit|NUnit|TUnit)\b|<IsTestProject>\s*true`)
})

func detectDotnet(f folder) recipe {
	candidates := f.list(dotnetSolutions...)
	if len(candidates) == 0 {
		candidates = slices.DeleteFunc(f.list(dotnetProjects...), func(name string) bool { return !testProject().MatchString(f.read(name)) })
	}
	// With several solutions none is certain, so each project of tests is run alone.
	if len(candidates) != 1 {
		return recipe{idle: true}
	}
	content := strings.ReplaceAll(f.read(candidates[0]), `\`, "/")
	isSolution := named(candidates[0], dotnetSolutions...)
	if isSolution && !strings.Contains(content, `sproj"`) && !strings.Contains(content, `.vbproj"`) {
		return recipe{idle: true} // a solution of C++ projects
	}
	target := ""
	if len(f.list(dotnetFiles...)) > 1 {
		target = " " + quotedPath(candidates[0])
	}
	// By itself, dotnet test builds only what the tests refer to. A build server
	// would be shared between workspaces, and ended with the first check.
	run := "dotnet build" + target + " --disable-build-servers && dotnet test" + target + " --no-build"
	return recipe{
		test:  check.Spec{Run: run, Runner: runnerDotnet},
		needs: []string{"dotnet"},
		owns: func(member folder) bool {
			listed := func(name string) bool { return strings.Contains(content, "/"+name+`"`) }
			return isSolution && slices.ContainsFunc(member.list(dotnetProjects...), listed)
		},
	}
}
