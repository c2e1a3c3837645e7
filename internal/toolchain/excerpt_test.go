package toolchain

import (
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"
)

func excerpt(t *testing.T, output io.Reader) string {
	t.Helper()
	got, err := Excerpt(output)
	if err != nil || len(got) > excerptBytes || !utf8.ValidString(got) {
		t.Fatalf("got %d bytes, %v: %q", len(got), err, got)
	}
	return got
}

func TestShortOutputIsWhole(t *testing.T) {
	long := strings.Repeat("長", 1000)
	got := excerpt(t, strings.NewReader("\x1b[31mFAIL\x1b[0m\r\n10%\r100%\n\xff\n"+long+"\n"))
	if want := "FAIL\n100%\n\ufffd\n" + long; got != want {
		t.Errorf("got %q", got)
	}
}

func TestExcerptFindsTheFailure(t *testing.T) {
	noise := strings.Repeat("log: a passing test handles an error\n", 400)
	for _, failure := range []string{
		"--- FAIL: TestSum (0.00s)", "panic: index out of range", "./sum.go:3:9: undefined: x",
		"  ● sum › adds", " FAIL  sum.test.ts > adds", "not ok 3 - adds", "src/a.ts(3,9): error TS2304: Cannot find name",
		"  3:9  error  'x' is not defined  no-undef", "______ test_sum ______", "E       assert 1 == 2", "F401 [*] `os` imported but unused",
		"sum.py:3: error: Incompatible types", "---- tests::adds stdout ----", "error[E0425]: cannot find value",
	} {
		got := excerpt(t, strings.NewReader(noise+"before\n"+failure+"\nafter\n"+noise+"the end\n"))
		if !strings.Contains(got, "before\n"+failure+"\nafter\n") || !strings.HasSuffix(got, "the end") ||
			!strings.HasPrefix(got, "[... 396 lines omitted]\n") || strings.Count(got, "lines omitted") != 2 {
			t.Errorf("around %q, got:\n%.600s", failure, got)
		}
	}
}

func TestExcerptGuessesForUnknownTools(t *testing.T) {
	noise := strings.Repeat("working\n", 2000)
	if got := excerpt(t, strings.NewReader(noise+"Fatal: no database\n"+noise)); !strings.Contains(got, "no database") {
		t.Errorf("got:\n%.600s", got)
	}
}

func TestManyFailuresLeaveRoomForTheEnd(t *testing.T) {
	more := strings.Repeat("--- FAIL: TestOther\n"+strings.Repeat("\n", 30), 1000)
	got := excerpt(t, strings.NewReader("--- FAIL: TestFirst\n"+more+"1001 failed\n"))
	if !strings.HasPrefix(got, "--- FAIL: TestFirst\n") || !strings.HasSuffix(got, "1001 failed") {
		t.Errorf("got:\n%s", got)
	}
}

// endless repeats one byte.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestHugeLineIsNotHeld(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := excerpt(t, io.MultiReader(io.LimitReader(endless('x'), 50<<20), strings.NewReader("\nFAIL\n")))
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 1<<20 || !strings.HasSuffix(got, "x [... line cut]\nFAIL") {
		t.Errorf("allocated %d bytes for %q", allocated, got)
	}
}

func TestReadErrorsAreReported(t *testing.T) {
	if _, err := Excerpt(iotest.ErrReader(io.ErrClosedPipe)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkExcerpt(b *testing.B) {
	output := strings.Repeat("=== RUN   TestSum/adds_two_numbers\n--- PASS: TestSum/adds_two_numbers (0.00s)\n", 50_000)
	b.SetBytes(int64(len(output)))
	for b.Loop() {
		if _, err := Excerpt(strings.NewReader(output)); err != nil {
			b.Fatal(err)
		}
	}
}
