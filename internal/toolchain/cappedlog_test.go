package toolchain

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func capped(t *testing.T, output string, pieceBytes int) string {
	t.Helper()
	var stored strings.Builder
	w := CapLog(&stored)
	for piece := range slices.Chunk([]byte(output), pieceBytes) {
		if n, err := w.Write(piece); err != nil || n != len(piece) {
			t.Fatalf("wrote %d of %d bytes: %v", n, len(piece), err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return stored.String()
}

func TestCapLogKeepsOutputUpToItsLimit(t *testing.T) {
	for _, size := range []int{0, 10, logStartBytes + 1, MaxLogBytes} {
		output := string(bytes.Repeat([]byte("x"), size))
		if got := capped(t, output, 30_000); got != output {
			t.Errorf("of %d bytes, %d are stored", size, len(got))
		}
	}
}

func TestCapLogKeepsBothEndsAndTheFailureBetween(t *testing.T) {
	filler := strings.Repeat(strings.Repeat("x", 999)+"\n", 3000)
	output := "the start\n" + filler + "--- FAIL: TestInTheMiddle\n" + filler + "the end\n"
	for _, pieceBytes := range []int{32 << 10, len(output)} {
		got := capped(t, output, pieceBytes)
		start, rest, _ := strings.Cut(got, "\ntewake: ")
		note, end, _ := strings.Cut(rest, "tewake: the output goes on:\n")
		if len(got) > MaxLogBytes || start != output[:logStartBytes] || !strings.HasSuffix(output, "\n"+end) || len(end) < logEndBytes-1000 {
			t.Fatalf("%d bytes are stored: %d of the start and %d of the end", len(got), len(start), len(end))
		}
		if want := fmt.Sprint(len(output)-len(start)-len(end), " bytes are cut"); !strings.HasPrefix(note, want) {
			t.Errorf("the note is %.100q, want %q", note, want)
		}
		if excerpt, _ := Excerpt(strings.NewReader(got)); !strings.Contains(excerpt, "TestInTheMiddle") {
			t.Errorf("the excerpt lacks the failure: %s", excerpt)
		}
		if capped(t, got, pieceBytes) != got {
			t.Error("a log that was cut is cut again")
		}
	}
}
