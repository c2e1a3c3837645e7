package demo

import (
	"fmt"
	"strings"

	"github.com/tewake/tewake/internal/role"
)

// The script's parts that only a standing team has.

type teamResult struct {
	Commits  []commit       `json:"commits,omitempty"`
	Points   []point        `json:"points,omitempty"`
	Messages []role.Message `json:"messages,omitempty"`
	WentWell []string       `json:"went_well,omitempty"`
	Improve  []string       `json:"improve,omitempty"`
}

type commit struct {
	Subject string `json:"subject"`
}

type point struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

func (t turn) word() result {
	subject := map[string]string{
		"1.2": "Convert Celsius to Fahrenheit", "2.1": "Convert kilograms to pounds", "2.2": "Validate the weight",
		"3.1": "List every conversion", ".0": "Refuse a negative weight",
	}[fmt.Sprintf("%s.%d", t.Task.ID, t.Attempt)]
	return result{Summary: "One commit.", teamResult: teamResult{Commits: []commit{{subject}}}}
}

func triage() result {
	return result{Summary: "A change to the code, and a question.", teamResult: teamResult{Points: []point{
		{"code", "A weight cannot be negative, so refuse that."}, {"question", "Why are there no decimals?"},
	}}}
}

// weighFeedback is the reviewer's three turns: before the fix, after it, and on the question.
func (t turn) weighFeedback() result {
	r := result{Verdict: role.Approve}
	switch {
	case strings.Contains(t.Step, "/review/"):
		r.Summary = "The point is resolved, and the rest still holds."
	case strings.HasSuffix(t.Step, "/1"):
		r.Summary = "Valid: kg-to-lb -1 prints -2. It touches lib/weight.sh alone."
		r.Messages = []role.Message{{To: "implementer", Text: "Leave require_number as it is: temperatures may be negative."}}
	default:
		r.Summary = "The conversions use shell arithmetic, which has only whole numbers."
	}
	return r
}

func (t turn) reflect() result {
	r := result{Summary: "Three steps and one round of feedback."}
	switch t.Role {
	case "implementer":
		r.WentWell = []string{"The test for 37 °C caught the rounding fault at once."}
	case "reviewer":
		r.Improve = []string{"Say in the README that every conversion calls require_number."}
	}
	return r
}
