package remote

import (
	"net/url"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/forge"
)

func FuzzParseAddress(f *testing.F) {
	for _, seed := range []string{"git@Example.com:team/app.git", "https://u:p@example.com:8443/git/team/app/", "../app", "h:team/.git", "h:team/../app"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, remote string) {
		got, ok := ParseAddress(remote)
		if !ok {
			return
		}
		// Both become segments of a request that carries a token.
		for _, name := range []string{got.Repo.Owner, got.Repo.Name} {
			if name == "" || name == "." || name == ".." || strings.Contains(name, "/") {
				t.Fatalf("ParseAddress(%q) = %+v", remote, got)
			}
		}
		spelled := url.URL{Scheme: "https", Host: "example.com", Path: "/" + got.Repo.Owner + "/" + got.Repo.Name + ".git"}
		if again, _ := ParseAddress(spelled.String()); again.Repo != got.Repo {
			t.Errorf("%q names %+v, but %s names %+v", remote, got.Repo, &spelled, again.Repo)
		}
	})
}

func FuzzReplyMarker(f *testing.F) {
	f.Add("Done.")
	f.Add("No.\n<!-- tewake: reply to review-9 -->\n")
	f.Fuzz(func(t *testing.T, body string) {
		reply := body + "\n\n<!-- tewake: reply to issue-7 -->"
		if got := replyTo(forge.Comment{Body: strings.ReplaceAll(reply, "\n", "\r\n") + "\r\n"}); got != "issue-7" {
			t.Errorf("%q is a reply to %q", reply, got)
		}
		if quoted := "> " + strings.ReplaceAll(reply, "\n", "\n> "); replyTo(forge.Comment{Body: quoted}) != "" {
			t.Errorf("the quotation %q passes for a reply", quoted)
		}
	})
}
