package git

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Status is what happened to a path. In JSON it is its letter.
type Status byte

// The statuses of a path. A new mode or type counts as Modified.
const (
	Added    Status = 'A'
	Modified Status = 'M'
	Deleted  Status = 'D'
)

func (s Status) String() string { return string(rune(s)) }

// MarshalText implements encoding.TextMarshaler.
func (s Status) MarshalText() ([]byte, error) { return []byte{byte(s)}, nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Status) UnmarshalText(text []byte) error {
	if len(text) != 1 {
		return fmt.Errorf("%q is not the status of a path", text)
	}
	*s = Status(text[0])
	return nil
}

// Change is a path that differs between two commits.
type Change struct {
	Path   string `json:"path"`
	Status Status `json:"status"`
}

// Changes returns what differs between two commits, in git's order of paths.
// A renamed file is one deletion and one addition.
func (r *Repo) Changes(ctx context.Context, from, to string) ([]Change, error) {
	deltas, err := r.deltas(ctx, from, to)
	return changesOf(deltas), err
}

// delta is a change with what the path became; zeros if it was deleted.
type delta struct {
	Change
	mode, id string
	oldMode  string
}

// deltas compares two commits or trees.
func (r *Repo) deltas(ctx context.Context, from, to string) ([]delta, error) {
	if err := requireIDs(from, to); err != nil || from == to {
		return nil, err
	}
	var out strings.Builder
	if err := r.diffTree(ctx, &out, "-z", "--raw", "--no-renames", "--no-abbrev", from, to); err != nil {
		return nil, err
	}
	var deltas []delta
	for rest := records(out.String()); len(rest) >= 2; rest = rest[2:] {
		fields := strings.Fields(rest[0]) // old mode, new mode, old ID, new ID, status
		if len(fields) != 5 {
			return nil, fmt.Errorf("git diff-tree: unexpected record %q", rest[0])
		}
		status := Status(fields[4][0])
		if status != Added && status != Deleted {
			status = Modified
		}
		deltas = append(deltas, delta{Change{rest[1], status}, fields[1], fields[3], strings.TrimPrefix(fields[0], ":")})
	}
	return deltas, nil
}

func changesOf(deltas []delta) []Change {
	var changes []Change
	for _, d := range deltas {
		changes = append(changes, d.Change)
	}
	return changes
}

// DiffOptions chooses the form of a diff.
type DiffOptions struct {
	Stat  bool // a line for each file, in place of the patch
	Color bool
}

// Diff streams the unified patch between two commits to w. The files' text is
// passed on as it is, escape sequences included.
func (r *Repo) Diff(ctx context.Context, w io.Writer, from, to string, opt DiffOptions) error {
	if err := requireIDs(from, to); err != nil {
		return err
	}
	form, color := "--patch", "--color=never"
	if opt.Stat {
		form = "--stat"
	}
	if opt.Color {
		color = "--color=always"
	}
	return r.diffTree(ctx, w, form, color, "--find-renames", "--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/", from, to)
}

// diffTree remembers output that is small, since each reviewer of a change is given it.
func (r *Repo) diffTree(ctx context.Context, w io.Writer, args ...string) error {
	key := strings.Join(args, " ")
	if known, ok := r.diffs.get(key); ok {
		_, err := io.WriteString(w, known)
		return err
	}
	var kept smallOutput
	_, err := r.run(ctx, call{
		stdout: io.MultiWriter(w, &kept), config: []string{"diff.suppressBlankEmpty=false"},
		args: slices.Concat([]string{"diff-tree", "-r", "--ignore-submodules=none"}, args, []string{"--"}),
	})
	if err == nil && kept.size == len(kept.all) {
		r.diffs.put(key, string(kept.all), len(key)+kept.size)
	}
	return err
}

// smallOutput keeps all that is written to it, unless that is much.
type smallOutput struct {
	all  []byte
	size int
}

func (o *smallOutput) Write(p []byte) (int, error) {
	if o.size += len(p); o.size <= 128<<10 {
		o.all = append(o.all, p...)
	}
	return len(p), nil
}
