package testrun

import (
	"encoding/json"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/check"
)

const (
	goOutputHalf  = 512 << 10 // a test's output is held until it ends, up to twice this
	goCrowdedHalf = 2 << 10   // the same, when goCrowd tests of a package are running
	goCrowd       = 16
)

// A goEvent is a line of `go test -json`. See `go doc cmd/test2json`.
type goEvent struct {
	Action, Package, Test, Output string
	ImportPath, FailedBuild       string
}

// A goReader reads `go test -json`, and prints what `go test` would have.
type goReader struct {
	run      *run
	print    func(string)
	modules  *goModules
	verbose  bool // the user asked for the output of tests that pass
	reported bool // there has been an event
	packages map[string]*goPackage
	builds   map[string]string // the beginning of what the compiler said, by import path
	other    clip              // lines that are not events
}

// A goPackage is a package whose tests are running.
type goPackage struct {
	running map[string]*runningTest
	// failed holds the tests that failed, so that -count lists each once.
	failed map[string]bool
	output clip // what belongs to no test
	// saidFail means that the test binary ran all its tests, and said that some failed.
	saidFail bool
}

type runningTest struct {
	heading     string // the line "--- FAIL: ..."
	output      clip
	childFailed bool
}

func newGoReader(r *run, files fs.FS, goflags []string, print func(string)) *goReader {
	flags := slices.Concat(goflags, r.args)
	r.tally.Partial = hasGoFlag(flags, "failfast")
	return &goReader{
		run:      r,
		print:    print,
		modules:  &goModules{files: files},
		verbose:  hasGoFlag(flags, "v"),
		packages: map[string]*goPackage{},
		builds:   map[string]string{},
		other:    clip{half: messageBytes / 2},
	}
}

func hasGoFlag(args []string, name string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		flag, value, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		return strings.HasPrefix(arg, "-") && strings.TrimPrefix(flag, "test.") == name && value != "false"
	})
}

func (g *goReader) line(s string) {
	var event goEvent
	if !strings.HasPrefix(s, "{") || json.Unmarshal([]byte(s), &event) != nil || event.Action == "" {
		g.plainLine(s)
		return
	}
	g.reported = true
	if g.verbose {
		g.print(event.Output)
	}
	switch {
	case event.Action == "build-output":
		g.printUnlessVerbose(event.Output)
		if len(g.builds[event.ImportPath]) < messageBytes {
			g.builds[event.ImportPath] += event.Output
		}
	case event.Package == "":
	case event.Test == "":
		g.packageEvent(g.packageOf(event.Package), event)
	default:
		g.testEvent(g.packageOf(event.Package), event)
	}
}

// plainLine takes what the go command itself says. Before Go 1.24 that includes
// the packages that do not build.
func (g *goReader) plainLine(s string) {
	g.print(s)
	g.other.add(s)
	if rest, ok := strings.CutPrefix(s, "FAIL\t"); ok {
		pkg, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
		g.run.tally.abort(g.test(pkg, "", g.other.String()))
	}
}

func (g *goReader) printUnlessVerbose(s string) {
	if !g.verbose {
		g.print(s)
	}
}

func (g *goReader) packageOf(name string) *goPackage {
	if g.packages[name] == nil {
		g.packages[name] = &goPackage{running: map[string]*runningTest{}, failed: map[string]bool{}, output: clip{half: goOutputHalf}}
	}
	return g.packages[name]
}

func (g *goReader) testEvent(p *goPackage, event goEvent) {
	test := p.running[event.Test]
	if event.Action == "run" {
		test = &runningTest{output: clip{half: goOutputHalf}}
		if len(p.running) >= goCrowd {
			test.output.half = goCrowdedHalf
		}
		p.running[event.Test] = test
	}
	if test == nil { // it has ended, and its goroutine or its parent goes on printing
		p.output.add(event.Output)
		return
	}
	switch event.Action {
	case "output":
		test.add(event.Test, event.Output)
		return
	case "pass":
		g.run.tally.pass(event.Package + "." + event.Test)
	case "skip":
		g.run.tally.skip(event.Package + "." + event.Test)
	case "fail":
		g.testFailed(p, event, test)
	default:
		return
	}
	delete(p.running, event.Test)
}

// add takes a piece of a test's output, less the lines that only -v prints.
func (t *runningTest) add(name, output string) {
	line := strings.TrimLeft(output, " ")
	switch {
	case strings.HasPrefix(line, "=== ") && strings.HasSuffix(line, " "+name+"\n"):
	case strings.HasPrefix(line, "--- FAIL: "+name+" ("):
		t.heading = output
	default:
		t.output.add(output)
	}
}

func (g *goReader) testFailed(p *goPackage, event goEvent, test *runningTest) {
	output := test.output.String()
	g.printUnlessVerbose(test.heading + output)
	for i, char := range event.Test {
		if char == '/' && p.running[event.Test[:i]] != nil {
			p.running[event.Test[:i]].childFailed = true
		}
	}
	// A test fails with its subtest. It is a failure of its own only if it said something.
	if p.failed[event.Test] || test.childFailed && output == "" {
		return
	}
	if test.childFailed {
		g.run.tally.Partial = true // what it said may be a failure or only a log
	}
	if len(p.failed) < maxFailed {
		p.failed[event.Test] = true
	}
	short := clip{half: messageBytes/2 - 20}
	short.add(output)
	g.run.tally.fail(g.test(event.Package, event.Test, short.String()))
}

func (g *goReader) packageEvent(p *goPackage, event goEvent) {
	switch event.Action {
	case "output":
		switch {
		case event.Output == "PASS\n":
			p.saidFail = false
		case event.Output == "FAIL\n":
			p.saidFail = true
			p.output.add(event.Output)
		case isGoSuccess(event):
			g.printUnlessVerbose(event.Output)
		default:
			p.output.add(event.Output)
		}
	case "pass", "skip":
		delete(g.packages, event.Package)
	case "fail":
		g.packageFailed(event.Package, g.builds[event.FailedBuild])
	}
}

// isGoSuccess reports whether an event is the one line that `go test` prints for
// a package that did not fail.
func isGoSuccess(event goEvent) bool {
	for _, start := range []string{"ok  \t", "?   \t", "\t"} {
		if strings.HasPrefix(event.Output, start+event.Package+"\t") {
			return true
		}
	}
	return false
}

// packageFailed lists the package itself unless its tests are the whole reason.
func (g *goReader) packageFailed(name, buildOutput string) {
	p := g.packages[name]
	delete(g.packages, name)
	message := buildOutput
	for _, test := range slices.Sorted(maps.Keys(p.running)) {
		output := p.running[test].output.String()
		if output != "" || len(p.running) == 1 {
			output = "--- FAIL: " + test + " (did not end)\n" + output
		}
		g.printUnlessVerbose(output)
		message = cut(message+output, messageBytes)
	}
	g.printUnlessVerbose(p.output.String())
	if !p.saidFail || len(p.failed) == 0 || len(p.running) > 0 {
		g.run.tally.abort(g.test(name, "", message+p.output.String()))
	}
}

// test names a test of a package, or the package itself.
func (g *goReader) test(pkg, name, message string) check.Test {
	test := check.Test{Name: pkg, Message: message}
	if name != "" {
		test.Name += "." + name
	}
	if dirs := g.modules.folders(pkg); len(dirs) == 1 {
		test.Path = dirs[0]
	}
	return test
}

func (g *goReader) end(code int) {
	for _, name := range slices.Sorted(maps.Keys(g.packages)) {
		g.packageFailed(name, "")
	}
	// A wrapper in go's place may have run tests without saying so.
	if !g.reported {
		g.run.tally.Partial = true
	}
	// go exits with 1 when tests fail, and otherwise when it is stopped or misused.
	if code != 0 && (code != 1 || len(g.run.tally.Failed) == 0) {
		g.run.tally.Partial = true
	}
}
