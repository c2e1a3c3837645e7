package stream

import (
	"errors"
	"io"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/proc"
)

// collector keeps its lines, and asks for a stop at the line "stop".
type collector struct{ lines []string }

func (c *collector) Line(line []byte) *agent.Failure {
	c.lines = append(c.lines, string(line))
	if string(line) == "stop" {
		return Fail(agent.Auth, "stopped")
	}
	return nil
}

func (*collector) Done() bool { return false }

func TestOversizedLineGoesOnlyToTheTranscript(t *testing.T) {
	var transcript strings.Builder
	var parser collector
	out := newOutput(&transcript, &parser, nil, nil)
	chunk := strings.Repeat("x", 1<<16)
	const chunks = 3 * MaxLine >> 16

	_, _ = io.WriteString(&out.stdout, "fir")
	_, _ = io.WriteString(&out.stderr, "warning\n")
	_, _ = io.WriteString(&out.stdout, "st\n\n")
	for range chunks {
		_, _ = io.WriteString(&out.stdout, chunk)
	}
	_, _ = io.WriteString(&out.stderr, "another\n")
	_, _ = io.WriteString(&out.stdout, "x\nlast")
	if err := out.flush(); err != nil {
		t.Fatal(err)
	}

	if !slices.Equal(parser.lines, []string{"first", "last"}) || cap(out.stdout.pending) > 2*MaxLine {
		t.Errorf("the parser got %.20q, through a buffer of %d bytes", parser.lines, cap(out.stdout.pending))
	}
	if want := "warning\nfirst\n\n" + strings.Repeat(chunk, chunks) + "\nanother\nx\nlast\n"; transcript.String() != want {
		t.Errorf("the transcript has %d bytes, want %d", transcript.Len(), len(want))
	}
}

func TestFailuresOfEveryAgent(t *testing.T) {
	const short = 30 * time.Millisecond
	sh := func(script string) []string { return []string{"sh", "-c", script} }
	for name, tc := range map[string]struct {
		args []string
		req  agent.Request
		want agent.FailureKind
	}{
		"stall":           {sh("exec sleep 600"), agent.Request{Idle: short}, agent.Transient},
		"deadline":        {sh("exec sleep 600"), agent.Request{Timeout: short}, agent.Timeout},
		"parser's stop":   {sh("echo stop; exec sleep 600"), agent.Request{}, agent.Auth},
		"missing program": {[]string{"tewake-no-such-program"}, agent.Request{}, agent.Crash},
		"missing file":    {[]string{"./no-such-file"}, agent.Request{}, agent.Crash},
	} {
		t.Run(name, func(t *testing.T) {
			tc.req.Procs = proc.NewOwner(t.TempDir())
			_, err := Run(t.Context(), tc.req, Process{Args: tc.args}, &collector{})
			if failure, ok := errors.AsType[*agent.Failure](err); !ok || failure.Kind != tc.want {
				t.Errorf("Run: %v, want %s", err, tc.want)
			}
		})
	}
}

func TestFullDiskIsNotTheAgentsFailure(t *testing.T) {
	r, full := io.Pipe()
	_ = r.CloseWithError(syscall.ENOSPC)
	req := agent.Request{Procs: proc.NewOwner(t.TempDir()), Transcript: full}
	if _, err := Run(t.Context(), req, Process{Args: []string{"sh", "-c", "echo text"}}, &collector{}); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("Run: %v", err)
	}
}

func TestRetries(t *testing.T) {
	// u is an unauthorized request, f another failed one, and p progress.
	for notices, want := range map[string]agent.FailureKind{"uu": agent.Auth, "upufu": agent.Auth, "fff": agent.Transient, "ffpuff": agent.Transient} {
		r := Retries{Max: 3}
		for i, notice := range notices {
			if notice == 'p' {
				r.Progress()
				continue
			}
			failure := r.Notice(notice == 'u', "why")
			if last := i == len(notices)-1; (failure != nil) != last || last && failure.Kind != want {
				t.Errorf("notice %d of %s gave %v", i+1, notices, failure)
			}
		}
	}
}

func TestDirectLoopback(t *testing.T) {
	for given, want := range map[string]string{
		"A=b":                           "",
		"HTTP_PROXY=p":                  "127.0.0.1",
		"https_proxy=p NO_PROXY=a.test": "a.test,127.0.0.1",
		"ALL_PROXY=p NO_PROXY=*":        "*",
	} {
		if got := proc.Getenv(DirectLoopback(strings.Fields(given)), "NO_PROXY"); got != want {
			t.Errorf("with %s, NO_PROXY is %q, want %q", given, got, want)
		}
	}
}

func TestBrief(t *testing.T) {
	for text, want := range map[string]string{
		" go\n\ttest ":            "go test",
		strings.Repeat("語", 5000): strings.Repeat("語", briefLength) + "…",
	} {
		if got := Brief(text); got != want {
			t.Errorf("Brief(%.20q) = %q", text, got)
		}
	}
}
