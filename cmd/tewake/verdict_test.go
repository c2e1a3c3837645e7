package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tewake/tewake/internal/scenario"
)

// scriptedNPM stands in for `npm ci`, so that this test needs no Node. Like the
// real one, it installs what the lock file says and then runs the prepare script.
const scriptedNPM = `#!/bin/sh
rm -rf node_modules; mkdir node_modules; cp package-lock.json node_modules/dependency
if grep -q prepare package.json; then sh build.sh; fi
`

// verdictProject is a generated project. Its sources are files in src that say
// "good" or "bad". Its build copies them, and its tests read only the copies.
type verdictProject struct {
	output  string // the ignored folder that the build writes
	prepare bool   // the build is the manifest's prepare script
	setup   []string
	checks  []string
}

func newVerdictProject(r *rand.Rand) verdictProject {
	p := verdictProject{output: pick(r, "dist", "node_modules/.built"), setup: []string{"npm ci"}}
	test := "sh test.sh"
	switch r.IntN(4) {
	case 0:
		p.prepare = true
	case 1:
		p.setup = []string{"npm ci", "sh build.sh"}
	case 2:
		p.setup = []string{"npm ci && sh build.sh"}
	case 3:
		p.output = "dist"
		test = "sh build.sh && sh test.sh"
	}
	// The other checks pass, and mend what the tests would find.
	p.checks = []string{test}
	for range r.IntN(6) {
		p.checks = append(p.checks, pick(r, "echo good >src/a; echo good >src/b", "mkdir -p dist; echo good >dist/a; echo good >dist/b"))
	}
	r.Shuffle(len(p.checks), func(i, j int) { p.checks[i], p.checks[j] = p.checks[j], p.checks[i] })
	return p
}

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

func (p verdictProject) archive() *txtar.Archive {
	config := "roles: {debugger: {skip: true}, code-reviewer: {skip: true}}\nsetup:\n"
	for _, line := range p.setup {
		config += fmt.Sprintf("  - %q\n", line)
	}
	config += "checks:\n"
	for i, line := range p.checks {
		config += fmt.Sprintf("  check-%d: %q\n", i, line)
	}
	manifest := "{}"
	if p.prepare {
		manifest = `{"scripts": {"prepare": "sh build.sh"}}`
	}
	archive := &txtar.Archive{}
	for name, content := range map[string]string{
		"repo/tewake.yaml":       config,
		"repo/.gitignore":        "dist\nnode_modules",
		"repo/package.json":      manifest,
		"repo/package-lock.json": "good",
		"repo/src/a":             "good",
		"repo/src/b":             "good",
		"repo/build.sh":          fmt.Sprintf("mkdir -p %[1]s; cp src/* %[1]s", p.output),
		"repo/test.sh":           fmt.Sprintf("for file in %[1]s/a %[1]s/b node_modules/dependency; do grep -q good $file || exit 1; done", p.output),
		"parts/implementer":      `sh "$WORK/change"`,
	} {
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(content + "\n")})
	}
	return archive
}

// randomChange returns a script that edits the project, for better or worse.
func randomChange(r *rand.Rand, n int) string {
	file := pick(r, "src/a", "src/b", "package-lock.json")
	edit := pick(r, "echo good %d >"+file, "echo good %d >"+file, "echo bad %d >"+file, "rm -f "+pick(r, "src/a", "src/b")+" # %d")
	return fmt.Sprintf(edit, n) + "\n"
}

// freshClonePasses runs each check in a new clone that has the change.
func (p verdictProject) freshClonePasses(project *scenario.Project) bool {
	script := `clone=$WORK/clone; for check; do
		rm -rf "$clone"; git clone -q . "$clone"
		(cd "$clone" && sh "$WORK/change" && ` + strings.Join(p.setup, " && ") + ` && sh -c "$check") || exit 1
	done`
	return project.Command("sh", append([]string{"-c", script, "sh"}, p.checks...)...).Run() == nil
}

// A change lands if and only if a fresh clone of it passes, whatever the earlier
// runs have left in the workspaces and the journal.
func TestVerdictEqualsThatOfAFreshClone(t *testing.T) {
	t.Parallel()
	const projects, changes = 8, 4
	for seed := range uint64(projects) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(seed, 13))
			generated := newVerdictProject(r)
			project := scenario.NewProject(t, generated.archive())
			project.Check(os.WriteFile(filepath.Join(project.Work, "bin", "npm"), []byte(scriptedNPM), 0o755))
			for n := range changes {
				change := randomChange(r, n)
				project.Check(os.WriteFile(filepath.Join(project.Work, "change"), []byte(change), 0o644))
				want := generated.freshClonePasses(project)

				out, _ := project.Command("tewake", "run", "--quick", "Change it").CombinedOutput() // the branch tells how it went
				landed := project.Run("git", "rev-list", "--count", "main..tewake/"+fmt.Sprintf("%04d-change-it", n+1)) == "1"
				if landed != want {
					t.Fatalf("in %+v, the change %q: landed is %t, but a fresh clone passes is %t\n%s", generated, change, landed, want, out)
				}
			}
		})
	}
}
