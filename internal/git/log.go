package git

import (
	"context"
	"io"
	"slices"
	"strconv"
	"strings"
)

// Entry is a commit as a log shows it.
type Entry struct {
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
}

func (e Entry) String() string { return Short(e.Commit) + " " + e.Subject }

// Span is the commits that Tip reaches and none of Not does. Not may hold "".
type Span struct {
	Tip string
	Not []string
}

func (s Span) args() ([]string, error) {
	not := slices.DeleteFunc(slices.Clone(s.Not), func(commit string) bool { return commit == "" })
	return slices.Concat([]string{s.Tip, "--not"}, not, []string{"--"}), requireIDs(append(not, s.Tip)...)
}

// Log returns the newest commits of a span, at most that many, merges aside.
func (r *Repo) Log(ctx context.Context, span Span, most int) ([]Entry, error) {
	args, err := span.args()
	if err != nil {
		return nil, err
	}
	out, err := r.git(ctx, append([]string{"rev-list", "--no-merges", "--no-commit-header", "--encoding=UTF-8", "--format=%H %s", "--max-count=" + strconv.Itoa(most)}, args...)...)
	return entriesOf(out), err
}

// entriesOf reads lines in the format "%H %s".
func entriesOf(out string) (entries []Entry) {
	for _, line := range lines(out) {
		commit, subject, _ := strings.Cut(line, " ")
		entries = append(entries, Entry{commit, subject})
	}
	return entries
}

// Patches streams what each commit of a span changes: for a merge, beyond what
// git would have merged. Files that git would call binary are shown as text too.
func (r *Repo) Patches(ctx context.Context, w io.Writer, span Span) error {
	args, err := span.args()
	if err != nil {
		return err
	}
	_, err = r.run(ctx, call{stdout: w, args: append([]string{
		"log", "--format=", "--no-show-signature", "--no-notes", "--root", "--remerge-diff", "--patch", "--unified=0", "--text", "--find-renames",
		"--color=never", "--no-ext-diff", "--no-textconv", "--no-relative", "--submodule=short", "--src-prefix=a/", "--dst-prefix=b/",
	}, args...)})
	return err
}

// Messages returns the whole message of each commit of a span, merges too, newest first.
func (r *Repo) Messages(ctx context.Context, span Span) ([]Message, error) {
	args, err := span.args()
	if err != nil {
		return nil, err
	}
	out, err := r.git(ctx, append([]string{"rev-list", "--no-commit-header", "--encoding=UTF-8", "--format=%H %B%x00"}, args...)...)
	var messages []Message
	for _, record := range split(out, "\x00\n") {
		commit, text, _ := strings.Cut(record, " ")
		messages = append(messages, Message{commit, text})
	}
	return messages, err
}

// Message is all that a commit says.
type Message struct{ Commit, Text string }

// Trailed is a commit with the values of one of its trailers.
type Trailed struct {
	Commit string
	Values string // joined by commas
}

// Trailers returns the commits of a span that have a trailer with that key, oldest first.
func (r *Repo) Trailers(ctx context.Context, span Span, key string) (all []Trailed, err error) {
	args, err := span.args()
	if err != nil {
		return nil, err
	}
	format := "--format=%H %(trailers:key=" + key + ",valueonly,unfold,separator=%x2C)"
	out, err := r.git(ctx, append([]string{"rev-list", "--no-merges", "--no-commit-header", "--reverse", format}, args...)...)
	for _, line := range lines(out) {
		if commit, values, _ := strings.Cut(line, " "); values != "" {
			all = append(all, Trailed{commit, values})
		}
	}
	return all, err
}
