package testrun

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/check"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, name, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o777))
	must(t, os.WriteFile(name, []byte(content), 0o666))
}

func recorded(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	must(t, err)
	return string(content)
}

// describe returns tests on one line.
func describe(tests *check.Tests) string {
	if tests == nil {
		return "nil"
	}
	line := fmt.Sprintf("%d passed, %d skipped", tests.Passed, tests.Skipped)
	if tests.Partial {
		line += ", partial"
	}
	for _, test := range tests.Failed {
		line += "; " + test.Name
	}
	return line
}

// begin does what the shim of a runner does at its start, for a line of plain words.
func begin(t *testing.T, line string, log io.Writer) (*Watcher, io.WriteCloser) {
	t.Helper()
	w, err := Watch(check.Spec{Run: line}, t.TempDir(), t.TempDir(), []string{"PATH=/bin"})
	must(t, err)
	words := strings.Fields(line)
	writeFile(t, filepath.Join(w.scratch, callsFolder, "1"), strings.Join(slices.Insert(words, 1, w.root, ""), "\x00")+"\x00")
	output := w.Output(log)
	_, err = fmt.Fprintf(output, "%s begin 1\n", w.token)
	must(t, err)
	return w, output
}

// replay gives a runner's output to a Watcher in small pieces. A negative code
// means that the command was killed.
func replay(t *testing.T, line, said string, code int) (*check.Tests, string) {
	t.Helper()
	var log strings.Builder
	w, output := begin(t, line, &log)
	if code >= 0 {
		said += fmt.Sprintf("%s end %d\n", w.token, code)
	}
	for piece := range slices.Chunk([]byte(said), 7) {
		_, err := output.Write(piece)
		must(t, err)
	}
	must(t, output.Close())
	tests, err := w.Tests()
	must(t, err)
	return tests, log.String()
}

func TestRecordedOutput(t *testing.T) {
	goOutput, cargoOutput := recorded(t, "go_failures.jsonl"), recorded(t, "cargo.txt")
	const goFailures = "; example.com/m/calc.TestSub; example.com/m/calc.TestTable/bad"
	const cargoFailures = "; src/lib.rs - add (example 2) (--doc); tests::sub (--lib); wrong (--test api)"
	goCutShort, _, _ := strings.Cut(goOutput, `{"Action":"fail"`)
	cargoCutShort, _, _ := strings.Cut(cargoOutput, "test right")
	nestedCargo := strings.Replace(cargoOutput, "test forged ... FAILED", "     Running tests/x.rs (target/x-1)\n\nrunning 3 tests", 1)
	for _, c := range []struct {
		name, line, output string
		code               int
		want               string
	}{
		{"go", "go test ./...", goOutput, 1, "4 passed, 1 skipped" + goFailures},
		{"go interrupted", "go test ./...", goOutput, 130, "4 passed, 1 skipped, partial" + goFailures},
		{"go killed", "go test ./...", goCutShort, -1, "1 passed, 0 skipped, partial; example.com/m/calc"},
		{
			"go with the compiler's errors as text", "go test ./...", recorded(t, "go_build_as_text.jsonl"), 1,
			"0 passed, 0 skipped, partial; example.com/m/broken; example.com/m/calc.TestSub",
		},
		{"cargo", "cargo test", cargoOutput, 101, "3 passed, 1 skipped" + cargoFailures},
		{"cargo run by a test", "cargo test", nestedCargo, 101, "3 passed, 1 skipped" + cargoFailures},
		{"cargo killed", "cargo test", cargoCutShort, -1, "1 passed, 1 skipped, partial; cargo test tests/api.rs; tests::sub (--lib)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			tests, log := replay(t, c.line, c.output, c.code)
			if got := describe(tests); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			if strings.HasPrefix(c.line, "cargo") && log != c.output {
				t.Errorf("the log is not cargo's output:\n%s", log)
			}
		})
	}
}

func TestGoLogIsThatOfPlainGoTest(t *testing.T) {
	_, log := replay(t, "go test ./...", recorded(t, "go_build_as_text.jsonl"), 1)
	want := `# example.com/m/broken [example.com/m/broken.test]
broken/broken_test.go:3:9: undefined: missing
FAIL	example.com/m/broken [build failed]
--- FAIL: TestSub (0.00s)
    calc_test.go:16: want 1, got 3
FAIL
FAIL	example.com/m/calc	0.025s
`
	if log != want {
		t.Errorf("got:\n%s\nwant:\n%s", log, want)
	}
}

func TestLongLineBeforeTheEnd(t *testing.T) {
	for _, size := range []int{maxLine - 20, maxLine, 3 * maxLine} {
		long := strings.Repeat("x", size)
		tests, log := replay(t, "cargo test", long, 0)
		if log != long || describe(tests) != "0 passed, 0 skipped" {
			t.Errorf("a line of %d bytes gives %s, and a log of %d", size, describe(tests), len(log))
		}
	}
}

func heapBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestMemoryIsBounded(t *testing.T) {
	text := strings.Repeat("x", 4000)
	for line, c := range map[string]struct{ start, repeated string }{
		"go test":    {`{"Action":"run","Package":"p","Test":"T"}` + "\n", `{"Action":"output","Package":"p","Test":"T","Output":"` + text + "\"}\n"},
		"go test .":  {"", text},
		"cargo test": {"running 1 test\n---- t stdout ----\n", text + "\n"},
	} {
		w, output := begin(t, line, io.Discard)
		before := heapBytes()
		_, err := io.WriteString(output, c.start)
		must(t, err)
		for range 4000 {
			_, err := io.WriteString(output, c.repeated)
			must(t, err)
		}
		if grown := heapBytes() - before; grown > 4<<20 {
			t.Errorf("%s: 16 MB of output take %d bytes", line, grown)
		}
		must(t, output.Close())
		tests, err := w.Tests()
		must(t, err)
		for _, test := range tests.Failed {
			if len(test.Message) > messageBytes+3 {
				t.Errorf("%s: a message has %d bytes", line, len(test.Message))
			}
		}
	}
}

func TestNames(t *testing.T) {
	long := strings.Repeat("n", 2*nameBytes)
	namesIn := func(root string) []string {
		first, second := &tally{names: newCleaner(root)}, &tally{names: newCleaner(root)}
		first.pass("same")
		for _, name := range []string{"same", "same (#2)", "reads " + root + "/a.txt", "red\x1b[31m", "red", long + "1", long + "2"} {
			second.fail(check.Test{Name: name})
		}
		first.add(second)
		var names []string
		for _, test := range first.result().Failed {
			names = append(names, test.Name)
		}
		return names
	}
	names := namesIn("/one/workspace")
	if !slices.Equal(names, namesIn("/another")) || len(slices.Compact(slices.Clone(names))) != 7 {
		t.Errorf("the names are not stable and unique: %q", names)
	}
	if !slices.Contains(names, "reads a.txt") || slices.Contains(names, "same") || strings.Contains(strings.Join(names, ""), "\x1b") {
		t.Errorf("names = %q", names)
	}
}

func TestTooManyFailuresArePartial(t *testing.T) {
	all := &tally{names: newCleaner()}
	for i := range maxFailed + 1 {
		all.fail(check.Test{Name: fmt.Sprint(i)})
	}
	if tests := all.result(); !tests.Partial || len(tests.Failed) != maxFailed {
		t.Errorf("%d are listed, and Partial is %v", len(tests.Failed), tests.Partial)
	}
}
