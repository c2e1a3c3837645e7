package stream

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/agent"
)

type lineList struct{ lines []string }

func (c *lineList) Line(line []byte) *agent.Failure {
	c.lines = append(c.lines, string(line))
	return nil
}

func (*lineList) Done() bool { return false }

// However output is split into writes, the parser and the transcript get all its lines.
func FuzzLines(f *testing.F) {
	f.Add("{\"a\": 1}\r\n\n  b\nunfinished", uint8(2))
	f.Fuzz(func(t *testing.T, printed string, size uint8) {
		var got lineList
		var transcript strings.Builder
		out := newOutput(&transcript, &got, nil, func() {})
		for piece := range slices.Chunk([]byte(printed), int(size)+1) {
			_, _ = out.stdout.Write(piece)
		}
		var want []string
		for line := range strings.Lines(printed) {
			if line = strings.TrimSpace(line); line != "" {
				want = append(want, line)
			}
		}
		if err := out.flush(); err != nil || !slices.Equal(got.lines, want) || strings.TrimSuffix(transcript.String(), "\n") != strings.TrimSuffix(printed, "\n") {
			t.Errorf("%q gives the lines %q and the transcript %q: %v", printed, got.lines, transcript.String(), err)
		}
	})
}

func FuzzResetAfter(f *testing.F) {
	f.Add("Please retry in 9999999h1.5.s", uint32(3_723_500))
	now := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, words string, milliseconds uint32) {
		if got := ResetAfter(words, now); !got.IsZero() && got.Before(now) {
			t.Errorf("%q ends in the past, at %v", words, got)
		}
		delay := time.Duration(milliseconds) * time.Millisecond
		if got := ResetAfter("reset after "+delay.String()+" "+words, now); got.Sub(now) != delay {
			t.Errorf("a delay of %v ends at %v", delay, got)
		}
	})
}
