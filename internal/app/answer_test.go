package app

import (
	"testing"

	"github.com/tewake/tewake/internal/journal"
)

func TestParseReply(t *testing.T) {
	approval := journal.Question{Kind: journal.Approval, Options: []string{"approve", "revise", "reject"}}
	open := journal.Question{Kind: journal.FromAgent, Options: []string{"Use", "Use both", "はい"}}
	for _, c := range []struct {
		q                      journal.Question
		reply, option, comment string
		refused                bool
	}{
		{q: approval, reply: " APPROVE\n", option: "approve"},
		{q: approval, reply: "revise use Redis", option: "revise", comment: "use Redis"},
		{q: approval, reply: "revise：\u3000Redis を使う", option: "revise", comment: "Redis を使う"},
		{q: approval, reply: "revise", refused: true},
		{q: approval, reply: "approved-ish", refused: true},
		{q: approval, reply: "do not approve", refused: true},
		{q: open, reply: "use both, for now", option: "Use both", comment: "for now"},
		{q: open, reply: "はい、お願いします", option: "はい", comment: "お願いします"},
		{q: open, reply: "Useless", comment: "Useless"},
		{q: open, reply: " ", refused: true},
	} {
		option, comment, err := parseReply(c.q, c.reply)
		if (err != nil) != c.refused || err == nil && (option != c.option || comment != c.comment) {
			t.Errorf("%q: got %q, %q, %v", c.reply, option, comment, err)
		}
	}
}

func TestAChosenOptionStaysThatOption(t *testing.T) {
	q := journal.Question{Kind: journal.FromAgent, Options: []string{"Use both", "Use: both", "Use", "use", " Keep"}}
	for _, chosen := range q.Options {
		if option, comment, err := (Reply{chosen, "both are slow\n"}).to(q); option != chosen || comment != "both are slow" || err != nil {
			t.Errorf("%q: got %q, %q, %v", chosen, option, comment, err)
		}
	}
	approval := journal.Question{Kind: journal.Approval, Options: []string{"approve", "revise"}}
	for _, refused := range []Reply{{Option: "revise", Words: " "}, {Option: "skip"}} {
		if _, _, err := refused.to(approval); err == nil {
			t.Errorf("%+v is taken", refused)
		}
	}
}
