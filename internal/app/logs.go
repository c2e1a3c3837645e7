package app

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/slug"
	"github.com/tewake/tewake/internal/turn"
)

// Events passes a run's progress to show. With follow it goes on while the run
// is live.
func (a *App) Events(ctx context.Context, ref string, follow bool, show func(journal.Event)) error {
	r, err := a.find(ref)
	if err != nil {
		return err
	}
	var seen int64
	return poll(ctx, r, follow, func() error {
		events, err := r.Events(seen)
		for _, e := range events {
			show(e)
			seen = e.Seq
		}
		return err
	})
}

// poll calls read once or, with follow, until it has read all that the run's
// process wrote.
func poll(ctx context.Context, r *journal.Run, follow bool, read func() error) error {
	for {
		live, err := r.Live()
		if err := errors.Join(err, read()); err != nil || !follow || !live {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// LogQuery selects transcripts and check output.
type LogQuery struct {
	// Step is a step's key or a part of it, such as a role, or a task's ID.
	Step   string
	Follow bool
	Raw    bool // as the agent printed it
}

// Transcripts passes each line of the logs that q selects to show, oldest log first.
func (a *App) Transcripts(ctx context.Context, ref string, q LogQuery, show func(step, line string)) error {
	r, err := a.find(ref)
	if err != nil {
		return err
	}
	p, err := readPins(r)
	if err != nil {
		return err
	}
	agents := newCast(a.repo.Root, p.settings.Config).agents
	read := map[string]int64{}
	err = poll(ctx, r, q.Follow, func() error {
		turns, err := r.Steps(journal.TurnStep)
		if err != nil {
			return err
		}
		for _, key := range findLogs(r.LogDir(), q.Step) {
			describe := func(line []byte) []string { return []string{string(line)} }
			if i := slices.IndexFunc(turns, func(s journal.Step) bool { return s.Key == key }); i >= 0 && !q.Raw && agents[turns[i].Agent] != nil {
				describe = agents[turns[i].Agent].Describe
			}
			read[key], err = readLines(turn.LogFile(r.LogDir(), key), read[key], !q.Follow, func(line []byte) {
				for _, described := range describe(line) {
					show(key, described)
				}
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil && len(read) == 0 {
		return fault.New("%s has no transcript or check output for %q", r.ID, q.Step).
			Remedy("`tewake logs %d` shows each step's key in its second column; `tewake clean` removes the transcripts of ended runs.", r.Number)
	}
	return err
}

// findLogs returns the keys of the logs that step selects, by the time of their
// last line.
func findLogs(dir, step string) []string {
	type log struct {
		key string
		at  time.Time
	}
	var ofTask, others []log
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error { // what cannot be read is not found
		key, isLog := strings.CutSuffix(path, ".log")
		if err != nil || !isLog || entry.IsDir() {
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return nil
		}
		if strings.Contains("/"+key, "/task-"+slug.Segment(step)+"/") {
			ofTask = append(ofTask, log{key, info.ModTime()})
		} else if padded := "/" + key + "/"; strings.Contains(padded, "/"+step+"/") || strings.Contains(padded, "/"+step+".") {
			others = append(others, log{key, info.ModTime()})
		}
		return nil
	})
	if len(ofTask) == 0 {
		ofTask = others
	}
	slices.SortStableFunc(ofTask, func(a, b log) int { return a.at.Compare(b.at) })
	keys := make([]string, len(ofTask))
	for i, l := range ofTask {
		keys[i] = l.key
	}
	return keys
}

// readLines passes on the lines from offset, and returns the offset after them.
// An overlong line comes in pieces. A last line with no end waits for the next
// call, unless this is the final one.
func readLines(path string, offset int64, final bool, line func([]byte)) (int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return offset, err
	}
	defer file.Close() //nolint:errcheck // only read
	if _, err := file.Seek(offset, io.SeekStart); err != nil {
		return offset, err
	}
	for lines := bufio.NewReaderSize(file, 2<<20); ; {
		piece, err := lines.ReadSlice('\n')
		atEnd := errors.Is(err, io.EOF)
		if err != nil && !atEnd && !errors.Is(err, bufio.ErrBufferFull) {
			return offset, err
		}
		if atEnd && (!final || len(piece) == 0) {
			return offset, nil
		}
		offset += int64(len(piece))
		line(bytes.TrimSuffix(piece, []byte("\n")))
	}
}
