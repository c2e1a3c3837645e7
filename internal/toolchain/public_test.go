package toolchain

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/git"
)

var clones = flag.String("clones", "", "a folder with a clone of each repository in docs/toolchains.md, under the name OWNER+NAME")

// TestPublicRepositories repeats the survey in docs/toolchains.md. It only reads
// the clones, which may be bare.
func TestPublicRepositories(t *testing.T) {
	if *clones == "" {
		t.Skip("it needs -clones")
	}
	page, err := os.ReadFile(filepath.Join("..", "..", "docs", "toolchains.md"))
	if err != nil {
		t.Fatal(err)
	}
	rows := regexp.MustCompile(`(?m)^\| ([\w.-]+)/([\w.-]+) \| ([0-9a-f]{10}) \| ([^|]+) \|`).FindAllStringSubmatch(string(page), -1)
	if len(rows) == 0 {
		t.Fatal("the page has no survey")
	}
	for _, row := range rows {
		name, commit, want := row[1]+"+"+row[2], row[3], row[4]
		t.Run(name, func(t *testing.T) {
			if got := testCommandsOf(t, filepath.Join(*clones, name), commit); got != want {
				t.Errorf("\n got %s\nwant %s", got, want)
			}
		})
	}
}

// abridged matches the parts of a command that the survey leaves out.
var abridged = regexp.MustCompile(`^mkdir .*?gitignore && | -S .* --build \S+| --test-dir .*| (-- )?--(log-junit|junit-path).*`)

// testCommandsOf returns the test commands of a commit as the survey writes them.
func testCommandsOf(t *testing.T, clone, commit string) string {
	t.Helper()
	dir := t.TempDir()
	if out, err := exec.Command("git", "clone", "--quiet", "--shared", "--no-checkout", "--", clone, dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	id, err := exec.Command("git", "-C", dir, "rev-parse", "--verify", commit).Output()
	if err != nil {
		t.Fatalf("the clone has no commit %s: %v", commit, err)
	}
	files, err := repo.Files(t.Context(), strings.TrimSpace(string(id)))
	if err != nil {
		t.Fatal(err)
	}
	var commands []string
	for _, spec := range tests(Detect(Given{}, files).Checks) {
		command := "`" + abridged.ReplaceAllString(spec.Run, "") + "`"
		if spec.Runner == runnerUnknown {
			command = "a check that fails"
		}
		if spec.Dir != "" {
			command += " in " + spec.Dir
		}
		if spec.Run != "" {
			commands = append(commands, command)
		}
	}
	if len(commands) == 0 {
		return "none"
	}
	return strings.Join(commands, "; ")
}
