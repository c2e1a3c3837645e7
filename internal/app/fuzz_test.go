package app

import (
	"errors"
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
