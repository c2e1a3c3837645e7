package toolchain

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestTaskRunners(t *testing.T) {
	const makeTest = "test=make test; needs make"
	makefile := func(content string) files { return files{"Makefile": content} }
	expectSuites(t, []detectCase{
		{makefile("test:\n\t./run\n"), makeTest},
		{makefile("all \\\n  test:: build # both\nlint: ; shellcheck *.sh\n"), "test=make test; lint=make lint; needs make"},
		{makefile("check: all\n\t./run\n"), "test=make check; needs make"},
		{files{"GNUmakefile": "include mk/a.mk\n", "mk/a.mk": "test:\n\t./run\n", "Makefile": ""}, makeTest},
		{makefile("all:\n\techo test: none\n# test:\ntest := 1\ntest: A = 1\npretest:\n\ta\n.PHONY: test\n"), ""},
		{makefile("define rule\ntest:\n\t./run\nendef\n"), ""},
		// These only compile a program called test.
		{makefile("test: test.c\n\t$(CC) -o $@ $<\n"), ""},
		{makefile("test: test.o lib.o\n"), ""},
		{files{"Makefile": "test: calc.c\n\tsh test/all\n", "test/all": ""}, "test=make -B test; needs make"},
		{makefile("test: test.c\n\t$(CC) test.c -o test\n\t@./test\n"), makeTest},
		// Make takes the folder for the target.
		{files{"Makefile": "test:\n\t./run\n", "test/a.sh": ""}, ""},
		{files{"Makefile": ".PHONY: test\ntest:\n\t./run\n", "test/a.sh": ""}, makeTest},
		{files{"Makefile": "all:\n", "lib/Makefile": "test:\n\t./run\n"}, ""},
		{files{"lib/Makefile": "test:\n\t./run\n"}, "test:lib=make test; needs make"},

		{files{"justfile": "[group('dev')]\n@test *args: build\n  ./run\n"}, "test=just test; needs just"},
		{files{"Justfile": "test filter='':\n  ./run\nalias lint := style\n"}, "test=just test; lint=just lint; needs just"},
		{files{"justfile": "test := 'a'\ntest name:\n  ./run {{name}}\ntest-all:\n"}, ""},
		{files{"Taskfile.yml": "version: 3\ntasks:\n  test:\n    cmds: [./run]\n"}, "test=task --force test; needs task"},
		{files{"Taskfile.yml": "version: 3\nvars:\n  test: a\n"}, ""},
		{files{"mise.toml": "[tasks.test]\nrun = './run'\n"}, "test=mise run --force test; needs mise"},
		{files{"mise.toml": "", "mise-tasks/test": ""}, "test=mise run --force test; needs mise"},
		{files{"mise.toml": "[tools]\nnode = '24'\n"}, ""},
	})
}

const cmakeTests = "test=cmake -S . -B .tewake-out/cmake && cmake --build .tewake-out/cmake && " +
	"ctest --test-dir .tewake-out/cmake --output-on-failure --no-tests=error --output-junit junit.xml; needs cmake ctest"

func TestTheCommandThatCIRunsWins(t *testing.T) {
	const (
		workflow = ".github/workflows/ci.yml"
		target   = "test:\n\t./run\n"
		byMake   = "test=make test; lint=go vet ./...; needs go make"
	)
	expectSuites(t, []detectCase{
		{files{"go.mod": "", "Makefile": target + "lint:\n\t./lint\n"}, byMake},
		{files{"go.mod": "", "Makefile": target, workflow: "- run: make -j2 build test"}, byMake},
		{files{"go.mod": "", "Makefile": target, ".gitlab-ci.yml": "script: go test ./... # not make test"}, goChecks + "; needs go"},
		{files{"go.mod": "", "Makefile": "check:\n\t./lint\n"}, goChecks + "; needs go"},
		{files{"Makefile": target, workflow: "- run: ./ci.sh"}, "test=make test; needs make"},
		{files{"go.mod": "", "zlib/Makefile": target, "zlib/CMakeLists.txt": "include(CTest)", workflow: "- run: go test"}, goChecks + "; needs go"},
		{files{"go.mod": "", "lib/Makefile": target, workflow: "- run: make -C lib test"}, goChecks + "; test:lib=make test; needs go make"},
		{files{"Makefile": target, "justfile": target}, "test=just test; needs just"},
		{files{"Makefile": target, "justfile": target, workflow: "- run: make test"}, "test=make test; needs make"},
		{files{"Makefile": target, "package.json": `{"dependencies": {"a": "1"}}`}, "npm install --no-package-lock; test=make test; needs make npm"},
		{
			files{"go.mod": "", "package.json": tested, "Makefile": target},
			"test=make test; test-node=npm run test; test-go=go test ./...; lint-go=go vet ./...; needs go make npm",
		},
		{files{"CMakeLists.txt": "include(CTest)", "Package.swift": ".testTarget(", workflow: "run: swift test"}, "test=swift test; needs swift"},
		{files{"CMakeLists.txt": "include(CTest)", "Makefile": target, workflow: "run: ctest"}, cmakeTests},
		{files{"CMakeLists.txt": "include(CTest)", "Makefile": target}, "test=make test; needs make"},
		{files{"CMakeLists.txt": "include(CTest)", "Package.swift": ".target("}, cmakeTests},
	})
}

func TestBuildTools(t *testing.T) {
	const (
		maven  = " --batch-mode --fail-at-end verify"
		gradle = " --no-daemon --console=plain --continue check"
		xunit  = `<PackageReference Include="xunit" />`
		dotnet = "dotnet build --disable-build-servers && dotnet test --no-build"
		option = "option(A_TESTS \"Build (all) tests\" OFF)\noption(A_GPU_TESTS \"\" OFF)\n"
	)
	expectSuites(t, []detectCase{
		{files{"CMakeLists.txt": "project(a)\n# enable_testing()\n"}, ""},
		{files{"CMakeLists.txt": "ENABLE_TESTING ()\n", "lib/CMakeLists.txt": "enable_testing()"}, cmakeTests},
		{
			files{"CMakeLists.txt": option + "if(A_GPU_TESTS)\nendif()\nif(TOP AND A_TESTS)\n  enable_testing()\nendif()\n"},
			strings.Replace(cmakeTests, " &&", " -DA_TESTS=ON &&", 1),
		},
		{files{"CMakeLists.txt": option + "if(NOT A_TESTS)\n  enable_testing()\nendif()\n"}, cmakeTests},

		{files{"pom.xml": ""}, "test=mvn" + maven + "; needs mvn"},
		{files{"pom.xml": "<module>a</module>", "mvnw": "", "a/pom.xml": "", "a/src/test/A.java": ""}, "test=./mvnw" + maven + "; needs java"},
		{files{"pom.xml": "", "a/pom.xml": "", "a/src/test/A.java": ""}, "test=mvn" + maven + "; test:a=mvn" + maven + "; needs mvn"},
		{files{"settings.gradle": "", "gradlew": "", "a/build.gradle.kts": "", "a/src/jvmTest/A.kt": ""}, "test=./gradlew" + gradle + "; needs java"},
		{files{"app/build.gradle": "", "app/src/test/A.java": "", "android/build.gradle": ""}, "test:app=gradle" + gradle + "; needs gradle"},

		{files{"A.sln": `"test\T\T.csproj"`, "test/T/T.csproj": xunit}, "test=" + dotnet + "; needs dotnet"},
		{
			files{"A b.slnx": `"A.csproj"`, "A.csproj": ""},
			"test=dotnet build './A b.slnx' --disable-build-servers && dotnet test './A b.slnx' --no-build; needs dotnet",
		},
		{files{"A.sln": "", "B.sln": "", "lib/L.csproj": "", "t/T.csproj": xunit}, "test:t=" + dotnet + "; needs dotnet"},
		{files{"msvc/A.sln": `"A.vcxproj"`}, ""},
	})
}

func TestAWrapperThatMayNotRunIsGivenToTheShell(t *testing.T) {
	project := fstest.MapFS{"pom.xml": {}, "mvnw": {Mode: 0o644}}
	if run := Detect(Given{}, project).Checks[0].Run; !strings.HasPrefix(run, "sh ./mvnw ") {
		t.Errorf("the command is %s", run)
	}
}

func TestLanguages(t *testing.T) {
	composer := func(run string) string {
		return "composer install --no-interaction; test=" + run + "; needs composer php"
	}
	const (
		junit    = " --log-junit .tewake-out/phpunit.xml"
		rakeTest = "bundle install; test=bundle exec rake test; needs bundle"
	)
	expectSuites(t, []detectCase{
		{files{"composer.json": `{"scripts": {"test": "@php vendor/bin/phpunit"}}`}, composer("composer run-script --timeout=0 test --" + junit)},
		{files{"composer.json": `{"scripts": {"test": ["@unit", "@types"]}}`}, composer("composer run-script --timeout=0 test")},
		{files{"composer.json": `{"require-dev": {"phpunit/phpunit": "*"}}`, "phpunit.xml.dist": ""}, composer("vendor/bin/phpunit" + junit)},
		{files{"composer.json": "{}"}, ""},

		{files{"Gemfile": "", ".rspec": ""}, "bundle install; test=bundle exec rspec; needs bundle"},
		{files{"Gemfile": "", "Rakefile": "Rake::TestTask.new(:test) do |t|\n"}, rakeTest},
		{files{"Gemfile": "", "Rakefile": "Minitest::TestTask.create # with its defaults\n"}, rakeTest},
		{files{"Gemfile": "", "Rakefile": "task test: %w[a b]\n"}, rakeTest},
		{files{"Gemfile": "", "Rakefile": "Rake::TestTask.new(\"test:a\")\ntask :test_all\ntask default: :test\n"}, ""},
		{files{"Gemfile": "", "config/application.rb": "", "test/test_helper.rb": ""}, "bundle install; test=bundle exec rails test; needs bundle"},

		{files{"deno.jsonc": "{\n// a note\n\"tasks\": {\"test\": \"deno test\"}, \"lint\": {},}"}, "test=deno task test; lint=deno lint; needs deno"},
		{files{"deno.json": "{}", "a/deno.json": "{}"}, "test=deno test --allow-all --junit-path=.tewake-out/deno.xml; needs deno"},
		{files{"deno.json": "{}", "package.json": tested}, "test=npm run test; needs npm"},

		{files{"mix.exs": `apps_path: "apps"`, "apps/a/mix.exs": "", "apps/a/test/a_test.exs": ""}, "mix deps.get; test=mix test; needs mix"},
		{files{"Package.swift": ".testTarget("}, "test=swift test; needs swift"},
		{files{"pubspec.yaml": "dev_dependencies:\n  test:\n", "analysis_options.yaml": ""}, "dart pub get; test=dart test; lint=dart analyze; needs dart"},
		{files{"pubspec.yaml": "dev_dependencies:\n  flutter_test:\n    sdk: flutter\n"}, "flutter pub get; test=flutter test; needs flutter"},
	})
}
