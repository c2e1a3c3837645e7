package toolchain

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"github.com/goccy/go-yaml"
	"github.com/tailscale/hujson"

	"github.com/tewake/tewake/internal/check"
)

// This file holds the rows for PHP, Ruby, Deno, Elixir, Swift and Dart.

func detectComposer(f folder) recipe {
	var manifest struct {
		Scripts    map[string]json.RawMessage `json:"scripts"` // a line, or a list of lines
		RequireDev map[string]string          `json:"require-dev"`
	}
	_ = json.Unmarshal([]byte(f.read("composer.json")), &manifest) // Composer will say what is wrong
	const report = outputFolder + "/phpunit.xml"
	reporting := func(run string) check.Spec {
		return check.Spec{Run: makeOutputFolder + run + " --log-junit " + report, Runner: runnerPHPUnit, Report: report}
	}
	// Composer would stop a script after five minutes.
	const runScript = "composer run-script --timeout=0 test"
	hasSettings := f.first("phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml") != ""
	var line string
	_ = json.Unmarshal(manifest.Scripts["test"], &line) // a list is not one call of PHPUnit

	r := recipe{setup: "composer install --no-interaction", needs: []string{"composer", "php"}}
	switch {
	case onlyPHPUnit().MatchString(line):
		r.test = reporting(runScript + " --")
	case manifest.Scripts["test"] != nil:
		r.test = check.Spec{Run: runScript, Runner: runnerTasks}
	case hasSettings && manifest.RequireDev["pestphp/pest"] != "":
		r.test = reporting("vendor/bin/pest")
	case hasSettings && manifest.RequireDev["phpunit/phpunit"] != "":
		r.test = reporting("vendor/bin/phpunit")
	default:
		return recipe{idle: true}
	}
	return r
}

// onlyPHPUnit matches a script that is one call of PHPUnit or Pest.
var onlyPHPUnit = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(@?php )?(\S*/)?(phpunit|pest)( [^;&|]*)?$`)
})

// rakeTest matches a line of a Rakefile that defines the task "test".
var rakeTest = sync.OnceValue(func() *regexp.Regexp {
	const name = `(:test|"test"|'test')`
	return regexp.MustCompile(`(?m)^[^#\n]*TestTask\.(new|create)[ (]*(` + name + `([^\w:]|$)|\)|do\b|[{#]|$)|^task[ (]+(` + name + `([^\w:]|$)|test: )`)
})

func detectBundler(f folder) recipe {
	var runs []string
	if f.has(".rspec") || f.has("spec/spec_helper.rb") && strings.Contains(f.read("spec/spec_helper.rb"), "RSpec") {
		runs = append(runs, "bundle exec rspec")
	}
	switch {
	case f.has("config/application.rb") && f.has("test/test_helper.rb"):
		runs = append(runs, "bundle exec rails test")
	case rakeTest().MatchString(f.read("Rakefile")) && (runs == nil || f.holds("test/**/*.rb")):
		runs = append(runs, "bundle exec rake test")
	}
	if runs == nil {
		return recipe{idle: true}
	}
	return recipe{
		setup: "bundle install",
		test:  check.Spec{Run: strings.Join(runs, " && "), Runner: runnerRuby},
		needs: []string{"bundle"},
	}
}

var denoFiles = []string{"deno.json", "deno.jsonc"}

func detectDeno(f folder) recipe {
	var settings struct {
		Tasks     map[string]json.RawMessage `json:"tasks"` // a line, or an object
		Lint      json.RawMessage            `json:"lint"`
		Format    json.RawMessage            `json:"fmt"`
		Workspace []string                   `json:"workspace"`
	}
	if plain, err := hujson.Standardize([]byte(f.read(f.first(denoFiles...)))); err == nil {
		_ = json.Unmarshal(plain, &settings) // Deno will say what is wrong
	}
	r := recipe{needs: []string{"deno"}}
	switch {
	case settings.Tasks["test"] != nil:
		r.test = check.Spec{Run: "deno task test", Runner: runnerTasks}
		workspace := nodeWorkspace{dir: f.dir, Packages: settings.Workspace}
		r.owns = func(member folder) bool { return workspace.holds(member.dir) }
	case f.hereOrAbove("package.json"): // the file may be there only to publish a Node package
		return recipe{idle: true}
	default:
		const report = outputFolder + "/deno.xml"
		r.test = check.Spec{Run: makeOutputFolder + "deno test --allow-all --junit-path=" + report, Runner: runnerDeno, Report: report}
		r.owns = func(member folder) bool { return within(member.dir, f.dir) }
	}
	switch {
	case settings.Tasks["lint"] != nil:
		r.lint = check.Spec{Run: "deno task lint", Runner: runnerScript}
	case settings.Lint != nil || f.ciRuns("deno", "lint"):
		r.lint = check.Spec{Run: "deno lint", Runner: runnerDeno}
	}
	if settings.Format != nil || f.ciRuns("deno", "fmt") {
		r.format = []check.Formatter{{Run: `deno fmt --permit-no-files "$@"`, Files: []string{scriptFiles}, Except: fixtureFolders}}
	}
	return r
}

func detectMix(f folder) recipe {
	r := recipe{
		setup: "mix deps.get",
		test:  check.Spec{Run: "mix test", Runner: runnerMix},
		needs: []string{"mix"},
		idle:  !f.holds("**/*_test.exs"),
	}
	if strings.Contains(f.read("mix.exs"), "apps_path:") { // an umbrella project
		r.owns = func(app folder) bool { return within(app.dir, f.dir) }
	}
	if f.has(".formatter.exs") {
		sources := []string{"mix.exs", "{,apps/*/}{config,lib,test}/**/*.{ex,exs}"}
		r.format = []check.Formatter{{Run: `mix format "$@"`, Files: sources, Except: fixtureFolders}}
	}
	return r
}

func detectSwift(f folder) recipe {
	if !strings.Contains(f.read("Package.swift"), ".testTarget") {
		return recipe{idle: true}
	}
	r := recipe{test: check.Spec{Run: "swift test", Runner: runnerSwift}, needs: []string{"swift"}}
	if f.hereOrAbove(".swift-format") {
		r.format = []check.Formatter{{Run: `swift format --in-place "$@"`, Files: []string{"**/*.swift"}, Except: fixtureFolders}}
	}
	return r
}

func detectDart(f folder) recipe {
	var pubspec struct {
		Dependencies    map[string]yaml.RawMessage `yaml:"dependencies"`
		DevDependencies map[string]yaml.RawMessage `yaml:"dev_dependencies"`
	}
	_ = yaml.Unmarshal([]byte(f.read("pubspec.yaml")), &pubspec) // a malformed file has no dependencies
	uses := func(name string) bool {
		_, always := pubspec.Dependencies[name]
		_, inDevelopment := pubspec.DevDependencies[name]
		return always || inDevelopment
	}
	program := "dart"
	if uses("flutter") || uses("flutter_test") {
		program = "flutter"
	}
	r := recipe{setup: program + " pub get", needs: []string{program}}
	if uses("test") || uses("flutter_test") {
		r.test = check.Spec{Run: program + " test", Runner: runnerDart}
	}
	if f.has("analysis_options.yaml") {
		r.lint = check.Spec{Run: program + " analyze", Runner: runnerScript}
	}
	r.idle = r.test.Run == "" && r.lint.Run == ""
	if strings.Contains(f.read("analysis_options.yaml"), "formatter:") || f.ciRuns("dart", "format") {
		generated := "**/*.*.dart" // such as model.g.dart
		r.format = []check.Formatter{{Run: `dart format "$@"`, Files: []string{"**/*.dart"}, Except: append([]string{generated}, fixtureFolders...)}}
	}
	return r
}
