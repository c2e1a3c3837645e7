package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/view/plain"
)

// streams is the process's input and output, and what they are connected to.
type streams struct {
	stdin, stdout, stderr *os.File
	json, plain           bool
	lines                 *bufio.Scanner
	// typed is set while a line is being read. A read cannot be called off, so the
	// next prompt takes it over; none is begun ahead, which would rob the terminal view.
	typed chan string
}

func newStreams(stdin, stdout, stderr *os.File) *streams {
	return &streams{stdin: stdin, stdout: stdout, stderr: stderr, lines: bufio.NewScanner(stdin)}
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func (s *streams) interactive() bool { return isTerminal(s.stdin) && isTerminal(s.stdout) }

func (s *streams) printer(f *os.File) plain.Printer {
	return plain.Printer{W: f, Color: isTerminal(f) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// progress returns where text for people goes while standard output may be
// kept for JSON.
func (s *streams) progress() plain.Printer {
	if s.json {
		return s.printer(s.stderr)
	}
	return s.printer(s.stdout)
}

// show prints a command's result: v with --json, and otherwise what draw does.
func show[T any](s *streams, v T, draw func(plain.Printer, T)) error {
	if s.json {
		return s.printJSON(v)
	}
	draw(s.printer(s.stdout), v)
	return nil
}

func (s *streams) printJSON(v any) error {
	encoder := json.NewEncoder(s.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v)
}

// readLine returns the next line that is typed, or false at the end of input or of ctx.
func (s *streams) readLine(ctx context.Context, label string) (string, bool) {
	p := s.progress()
	_, _ = fmt.Fprint(p.W, label)
	if s.typed == nil {
		s.typed = make(chan string, 1)
		go func(typed chan<- string) {
			defer close(typed)
			if s.lines.Scan() {
				typed <- s.lines.Text()
			}
		}(s.typed)
	}
	select {
	case line, ok := <-s.typed:
		if s.typed = nil; ok {
			return strings.TrimSpace(line), true
		}
	case <-ctx.Done():
	}
	p.Line("")
	return "", false
}

// prompt is app.App.Prompt. An empty line takes no default: a stray Enter, typed
// long before, must not approve anything.
func (s *streams) prompt(ctx context.Context, q status.Question, complaint error) (string, bool) {
	p := s.progress()
	if complaint != nil {
		p.Line("%s", fault.Explain(complaint))
	} else {
		p.Line("")
		p.Question(q)
	}
	for {
		if reply, ok := s.readLine(ctx, "Your answer (Ctrl-D leaves it for later): "); reply != "" || !ok {
			return reply, ok
		}
	}
}
