package app

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
)

// A reply approves only if its first word does.
func FuzzReply(f *testing.F) {
	for _, seed := range []string{"Approve", "revise：Redis を使う", "approved", "revise", "reject, approve", "not approve", ""} {
		f.Add(seed)
	}
	q := journal.Question{Number: 1, Kind: journal.Approval, Options: []string{"approve", "revise", "reject"}}
	f.Fuzz(func(t *testing.T, reply string) {
		option, comment, err := parseReply(q, reply)
		if err != nil {
			if _, ok := errors.AsType[*fault.Input](err); !ok {
				t.Errorf("%q is refused with no remedy: %v", reply, err)
			}
			return
		}
		first := strings.FieldsFunc(reply, separates)[0]
		if !slices.Contains(q.Options, option) || !strings.EqualFold(first, option) || !strings.HasSuffix(strings.TrimSpace(reply), comment) {
			t.Errorf("%q is read as %q with the comment %q", reply, option, comment)
		}
	})
}

// What follows an address's path never changes which issue is meant.
func FuzzIssue(f *testing.F) {
	for _, seed := range []string{"7", "#7", "-7", "issuecomment-9", "/../8", "https://forge.invalid/a/b/pull/7", "//x/issues/7/."} {
		f.Add(seed, uint16(12))
	}
	f.Fuzz(func(t *testing.T, given string, n uint16) {
		if number, address, err := parseIssue(given); err == nil && (number <= 0 || address != nil && address.Host == "") {
			t.Errorf("%q is issue %d at %v", given, number, address)
		}
		want := int(n) + 1
		for _, more := range []string{"?", "/#"} {
			link := fmt.Sprint("https://forge.invalid/a/b/issues/", want, more, url.PathEscape(given))
			if number, address, err := parseIssue(link); number != want || address == nil {
				t.Errorf("%q is issue %d at %v: %v", link, number, address, err)
			}
		}
	})
}
