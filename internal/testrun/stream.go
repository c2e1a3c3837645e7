package testrun

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// maxLine is the length at which a line of output is taken in pieces.
const maxLine = 64 << 10

// An outputReader reads the output of one run of a runner that has no other way
// to report, and writes it to the log.
type outputReader interface {
	// line takes a line with its newline.
	line(s string)
	// end is called last, with the runner's exit code, or -1 if that is unknown.
	end(code int)
}

// A stream takes a command's output. The shims of go and cargo put a line before
// and after each run: "TOKEN begin NAME" and "TOKEN end CODE". The stream gives
// what lies between to that runner's reader, and the rest straight to the log.
type stream struct {
	watcher *Watcher
	log     io.Writer
	err     error // the first from log
	pending []byte
	runs    []*run
	reader  outputReader // of the last of runs, until it has ended
	open    int          // runs begun and not ended; above 1 under `make -j`
}

func (s *stream) Write(data []byte) (int, error) {
	if !slices.ContainsFunc(s.watcher.hooked, runner.reportsInOutput) {
		return s.log.Write(data)
	}
	for piece := range bytes.Lines(data) {
		s.pending = append(s.pending, piece...)
		if bytes.HasSuffix(piece, []byte("\n")) {
			s.take(len(s.pending))
		} else if len(s.pending) > maxLine {
			// What stays may be the beginning of a shim's line.
			s.take(len(s.pending) - 4*len(s.watcher.token))
		}
	}
	return len(data), s.err
}

func (s *stream) Close() error {
	s.take(len(s.pending))
	if s.reader != nil {
		s.reader.end(-1)
		s.reader = nil
	}
	return s.err
}

// take handles the first n bytes that are pending.
func (s *stream) take(n int) {
	line, mark, marked := strings.Cut(string(s.pending[:n]), s.watcher.token+" ")
	s.pending = append(s.pending[:0], s.pending[n:]...)
	switch {
	case line == "":
	case s.reader != nil:
		s.reader.line(line)
	default:
		s.print(line)
	}
	if !marked {
		return
	}
	switch word, value, _ := strings.Cut(strings.TrimSpace(mark), " "); word {
	case "begin":
		s.begin(value)
	case "end":
		s.end(value)
	}
}

func (s *stream) print(text string) {
	if s.err == nil && text != "" {
		_, s.err = io.WriteString(s.log, text)
	}
}

// begin starts a run. The shim has left its runner, its folder, its flags from
// the environment and its arguments in the file of that name.
func (s *stream) begin(name string) {
	s.open++
	if s.reader != nil {
		// The output of runs at the same time cannot be told apart for sure.
		s.runs[len(s.runs)-1].tally.Partial = true
		return
	}
	content, err := os.ReadFile(filepath.Join(s.watcher.scratch, callsFolder, filepath.Base(name)))
	fields := strings.Split(strings.TrimSuffix(string(content), "\x00"), "\x00")
	if err != nil || len(fields) < 3 {
		return
	}
	r := s.watcher.newRun(runner(fields[0]), fields[1], fields[3:])
	s.runs = append(s.runs, r)
	files := os.DirFS(s.watcher.root)
	if r.runner == cargoTest {
		s.reader = &cargoReader{run: r, files: files, print: s.print}
	} else {
		s.reader = newGoReader(r, files, strings.Fields(fields[2]), s.print)
	}
}

func (s *stream) end(value string) {
	s.open = max(0, s.open-1)
	if s.open > 0 || s.reader == nil {
		return
	}
	code, err := strconv.Atoi(value)
	if err != nil {
		code = -1
	}
	s.reader.end(code)
	s.reader = nil
}
