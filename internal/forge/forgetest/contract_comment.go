package forgetest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/forge"
)

var commentID = regexp.MustCompile(`^[A-Za-z0-9-]+$`)

// read returns the comments of a pull request, having checked their IDs and order.
func (s *suite) read(f forge.Forge, pull int) []forge.Comment {
	s.Helper()
	comments, err := f.Comments(s.Context(), pull)
	s.must(err)
	seen := map[string]bool{}
	for i, c := range comments {
		if seen[c.ID] || !commentID.MatchString(c.ID) || c.At.IsZero() || i > 0 && c.At.Before(comments[i-1].At) {
			s.Fatalf("comment %d has a wrong ID or time: %+v", i, comments)
		}
		seen[c.ID] = true
	}
	return comments
}

// hasComments checks a pull request's comments, given as "author path:line body"
// in any order, and returns them by body.
func (s *suite) hasComments(pull int, want ...string) map[string]forge.Comment {
	s.Helper()
	var got []string
	byBody := map[string]forge.Comment{}
	for _, c := range s.read(s.f, pull) {
		got = append(got, fmt.Sprintf("%s %s:%d %s", c.Author, c.Path, c.Line, c.Body))
		byBody[c.Body] = c
	}
	slices.Sort(got)
	if !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		s.Fatalf("comments:\n got %q\nwant %q", got, want)
	}
	return byBody
}

func (s *suite) comments() {
	pull := s.open().Number
	s.hasComments(pull)
	s.d.AddComment(s.T, pull, Stranger, "plain")
	s.d.AddReview(s.T, pull, Maintainer, "review")
	s.d.AddLineComment(s.T, pull, Maintainer, s.file, 2, "first")
	s.d.AddLineComment(s.T, pull, Stranger, s.file, 2, "second")
	s.d.AddLineComment(s.T, pull, Maintainer, s.file, 3, "apart")
	s.d.AddPendingReview(s.T, pull, s.file, 1, "not yet published")
	want := []string{
		"stranger :0 plain", "maintainer :0 review",
		"maintainer comments.txt:2 first", "stranger comments.txt:2 second", "maintainer comments.txt:3 apart",
	}
	got := s.hasComments(pull, want...)
	first := got["first"]
	if first.Thread != first.ID || got["second"].Thread != first.ID || got["apart"].Thread != got["apart"].ID ||
		got["plain"].Thread != "" || !strings.HasPrefix(first.Hunk, "@@") || first.URL == "" {
		s.Errorf("wrong threads, hunk or address: %+v", got)
	}

	const reply = "Done.\n\n<!-- a marker -->"
	s.must(s.f.Reply(s.Context(), pull, got["review"], reply))
	s.must(s.f.Reply(s.Context(), pull, got["second"], "answer"))
	want = append(want, "me :0 "+reply, "me :0 answer")
	if slices.ContainsFunc(s.read(s.f, pull), func(c forge.Comment) bool { return c.Author == Me && c.Thread == first.ID }) {
		want[len(want)-1] = "me comments.txt:2 answer"
	}
	s.hasComments(pull, want...)

	_, err := s.f.Comments(s.Context(), 9999)
	s.fails(err, forge.Refused, "#9999")
}

// paging reads at 100 comments too: that full page is unchanged by the 101st.
func (s *suite) paging() {
	pull := s.open().Number
	var want []string
	for i := 1; i <= 101; i++ {
		want = append(want, fmt.Sprint("comment ", i))
		s.d.AddComment(s.T, pull, Maintainer, want[i-1])
		if i < 100 {
			continue
		}
		var got []string
		for _, c := range s.read(s.f, pull) {
			got = append(got, c.Body)
		}
		if !slices.Equal(got, want) {
			s.Fatalf("of %d comments, got %q", i, got)
		}
	}
}

func (s *suite) rights() {
	for login, want := range map[string]bool{Me: true, Maintainer: true, Stranger: false, "helper[bot]": false, "": false} {
		if got, err := s.f.CanWrite(s.Context(), login); got != want || err != nil {
			s.Errorf("CanWrite(%q) = %t, %v; want %t", login, got, err, want)
		}
	}
}

func (s *suite) issue() {
	number := s.d.AddIssue(s.T, "It crashes", "On an empty file.")
	s.d.AddComment(s.T, number, Stranger, "Here too.")
	got, err := s.f.Issue(s.Context(), number)
	s.must(err)
	if got.Number != number || got.Title != "It crashes" || got.Body != "On an empty file." ||
		!strings.HasSuffix(got.URL, fmt.Sprint("/issues/", number)) ||
		len(got.Comments) != 1 || got.Comments[0].Author != Stranger || got.Comments[0].Body != "Here too." {
		s.Errorf("got %+v", got)
	}
	_, err = s.f.Issue(s.Context(), 9999)
	s.fails(err, forge.Refused, "read issue #9999: ")
}
