package stream

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/tewake/tewake/internal/agent"
)

// MaxLine is the size of the longest line that a Parser is given. A longer one
// goes only to the transcript.
const MaxLine = 4 << 20

const tailSize = 2000

// output is what a process prints on both of its streams.
type output struct {
	transcript io.Writer
	parser     Parser
	onStderr   func(line []byte)
	stop       func()

	mu             sync.Mutex
	stdout, stderr lines
	unfinished     *lines // whose oversized line the transcript ends in
	tail           []byte // of standard error
	failure        *agent.Failure
}

func newOutput(transcript io.Writer, parser Parser, onStderr func([]byte), stop func()) *output {
	if transcript == nil {
		transcript = io.Discard
	}
	o := &output{transcript: transcript, parser: parser, onStderr: onStderr, stop: stop}
	o.stdout = lines{output: o, take: o.parse}
	o.stderr = lines{output: o, take: o.remember}
	return o
}

func (o *output) parse(line []byte) {
	if line = bytes.TrimSpace(line); len(line) == 0 || o.failure != nil {
		return
	}
	if o.failure = o.parser.Line(line); o.failure != nil {
		o.stop()
	}
}

func (o *output) remember(line []byte) {
	if o.onStderr != nil {
		o.onStderr(line)
	}
	o.tail = append(o.tail, line[max(0, len(line)-tailSize):]...)
	o.tail = o.tail[max(0, len(o.tail)-tailSize):]
}

func (o *output) stderrTail() string {
	return strings.TrimSpace(strings.ToValidUTF8(string(o.tail), ""))
}

// done is asked after a silence, when a JSON value that lacks only its newline
// can be taken for a line.
func (o *output) done() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if json.Valid(o.stdout.pending) && o.stdout.finish() != nil {
		return false // the line is still pending, so flush meets the error again
	}
	return len(o.stdout.pending) == 0 && o.parser.Done()
}

// flush ends the last line of each stream.
func (o *output) flush() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return errors.Join(o.stdout.finish(), o.stderr.finish())
}

// record writes a line, or a piece of an oversized one, to the transcript.
// Lines of the two streams never run into each other.
func (o *output) record(from *lines, text []byte) error {
	if o.unfinished != nil && o.unfinished != from {
		if _, err := io.WriteString(o.transcript, "\n"); err != nil {
			return err
		}
	}
	o.unfinished = from
	if bytes.HasSuffix(text, []byte("\n")) {
		o.unfinished = nil
	}
	_, err := o.transcript.Write(text)
	return err
}

// lines splits one stream into lines.
type lines struct {
	output *output
	take   func(line []byte)

	pending   []byte // the line so far
	oversized bool   // the line is being passed through in pieces
	skipped   bool   // some line was
}

func (l *lines) Write(p []byte) (int, error) {
	l.output.mu.Lock()
	defer l.output.mu.Unlock()
	for piece := range bytes.Lines(p) {
		if err := l.add(piece); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

// add takes a piece that has no newline except at its end.
func (l *lines) add(piece []byte) error {
	l.pending = append(l.pending, piece...)
	whole := piece[len(piece)-1] == '\n'
	if len(l.pending) > MaxLine {
		l.oversized, l.skipped = true, true
	}
	if !whole && !l.oversized {
		return nil
	}
	if err := l.output.record(l, l.pending); err != nil {
		return err
	}
	if !l.oversized {
		l.take(l.pending)
	}
	l.pending, l.oversized = l.pending[:0], !whole
	return nil
}

func (l *lines) finish() error {
	if len(l.pending) == 0 && !l.oversized {
		return nil
	}
	return l.add([]byte("\n"))
}
