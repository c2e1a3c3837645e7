package remote

import (
	"fmt"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/git/gittest"
)

func TestParseAddress(t *testing.T) {
	for url, want := range map[string]string{
		"git@GitHub.com:acme/app.git":              "{github.com  {acme app}}",
		"ssh://git@host.example:2222/acme/app.git": "{host.example 2222 {acme app}}",
		"https://me:pw@host.example/git/acme/app/": "{host.example  {acme app}}",
		"/srv/git/app.git":                         "",
		"../a:b/c":                                 "",
		"file:///srv/git/app.git":                  "",
		"host.example:app":                         "",
	} {
		got := ""
		if address, ok := ParseAddress(url); ok {
			got = fmt.Sprint(address)
		}
		if got != want {
			t.Errorf("%s is %q, want %q", url, got, want)
		}
	}
}

func TestPaceBacksOff(t *testing.T) {
	var pauses []time.Duration
	for pause := time.Duration(0); len(pauses) < 9; pauses = append(pauses, pause.Round(time.Second)) {
		pause = Pace{Poll: 5 * time.Second}.After(pause)
	}
	if got := fmt.Sprint(pauses); got != "[5s 8s 11s 17s 25s 38s 57s 1m0s 1m0s]" {
		t.Errorf("the pauses are %s", got)
	}
}

func TestBodyKeepsWhatPeopleWrote(t *testing.T) {
	repo, err := git.Open(t.Context(), gittest.New(t).Dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ name, last, present, next, want string }{
		{"a person's own pull request", "", "Mine.", "a", "Mine.\n\n---\n\na"},
		{"text around", "a", "Before.\r\na\r\nAfter.", "b", "Before.\nb\nAfter."},
		{"a ticked box", "- [ ] x\n\n\nold", "- [x] x\n\n\nold", "- [ ] x\n\n\nnew", "- [x] x\n\n\nnew"},
		{"the same line", "old", "theirs", "new", "theirs\n\n---\n\nnew"},
		{"edited before a crash", "old", "theirs\r\n\r\nnew", "new", "theirs\r\n\r\nnew"},
		{"only shortened", "a\nb", "a\nb", "a", "a"},
	} {
		if got, err := (&Remote{Repo: repo}).body(t.Context(), c.last, c.present, c.next); got != c.want || err != nil {
			t.Errorf("%s: got %q (%v), want %q", c.name, got, err, c.want)
		}
	}
}

func TestOnlyALastLineIsAMarker(t *testing.T) {
	const mark = "<!-- tewake: reply to c-1 -->"
	for body, want := range map[string]string{"Done.\r\n\r\n" + mark + "\r\n": "c-1", "> Done.\n> " + mark: "", "x\n" + mark + "\nNo, it is not.": ""} {
		if got := replyTo(forge.Comment{Body: body}); got != want {
			t.Errorf("%q replies to %q, want %q", body, got, want)
		}
	}
}
