package demo

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
)

//go:embed script.txtar
var script []byte

// pace is how long the script takes over a turn, so that the eye can follow.
const pace = 300 * time.Millisecond

// turn is the part of the command-agent protocol that the script looks at.
type turn struct {
	Step    string              `json:"step"`
	Role    string              `json:"role"`
	Task    struct{ ID string } `json:"task"`
	Attempt int                 `json:"attempt"`
	Writes  []string            `json:"writes"`
}

// result has the fields of every role's result.
type result struct {
	Summary    string           `json:"summary"`
	Verdict    role.Verdict     `json:"verdict,omitempty"`
	Findings   []role.Finding   `json:"findings,omitempty"`
	Tasks      []task           `json:"tasks,omitempty"`
	ExtraFiles []role.ExtraFile `json:"extra_files,omitempty"`
	teamResult
}

type task struct {
	ID        string   `json:"id"`
	Title     string   `json:"title"`
	Files     []string `json:"files"`
	BlockedBy []string `json:"blocked_by,omitempty"`
}

// Play takes one turn as a command agent, in the current folder.
func Play(in io.Reader, out io.Writer) error {
	var t turn
	if err := json.NewDecoder(in).Decode(&t); err != nil {
		return fmt.Errorf("read the turn: %w", err)
	}
	if _, err := fmt.Fprintln(out, t.doing()); err != nil {
		return err
	}
	time.Sleep(pace)
	if len(designdoc.OwnedBy(t.Role)) > 0 {
		r, err := WriteDesign(t.Role, t.Writes, t.Attempt)
		return cmp.Or(err, json.NewEncoder(out).Encode(map[string]json.RawMessage{"result": r}))
	}
	r, err := t.play()
	if err != nil {
		return err
	}
	return json.NewEncoder(out).Encode(map[string]result{"result": r})
}

// doing is the line that a view shows while the turn lasts.
func (t turn) doing() string {
	if len(t.Writes) == 0 {
		return "Reading, as the script says"
	}
	return "Working on " + text.Some(t.Writes)
}

func (t turn) play() (result, error) {
	if strings.HasPrefix(t.Step, "disband/") {
		return t.reflect(), nil
	}
	switch t.Role {
	case "probe":
		return result{Summary: "The script answers."}, nil
	case "explorer":
		return result{Summary: "Each conversion is a function in lib/, with its tests in test/."}, nil
	case "planner":
		return result{Summary: "Two independent conversions, then the list.", Tasks: []task{
			{"1", "Convert Celsius to Fahrenheit", []string{"lib/temperature.sh", "test/temperature.sh"}, nil},
			{"2", "Convert kilograms to pounds", []string{"lib/weight.sh", "test/weight.sh"}, nil},
			{"3", "List every conversion", []string{"lib/list.sh", "test/list.sh"}, []string{"1", "2"}},
		}}, nil
	case "plan-reviewer":
		return result{Summary: "The plan covers the request.", Verdict: role.Approve}, nil
	case "implementer":
		return t.implement()
	case "refactorer":
		return result{Summary: "Nothing to tidy."}, nil
	case "triage":
		return triage(), nil
	case "release-manager":
		return t.word(), nil
	case "code-reviewer", "reviewer":
		if t.Task.ID == "" {
			return t.weighFeedback(), nil
		}
		if t.Task.ID == "2" && t.Attempt == 1 {
			return result{Summary: "The input is not validated.", Verdict: role.Revise, Findings: []role.Finding{{
				Severity: role.High, File: "lib/weight.sh", Line: 2,
				Text: "any text reaches shell arithmetic", Remedy: "Call require_number, as lib/length.sh does.",
			}}}, nil
		}
		return result{Summary: "Approved.", Verdict: role.Approve}, nil
	case "task-manager":
		return result{Summary: "The task is complete.", Verdict: role.Approve}, nil
	case "security-scanner":
		return result{Summary: "Every number is validated before it is used.", Verdict: role.Approve}, nil
	}
	return result{}, fmt.Errorf("the script has no part for the %s", t.Role)
}

func (t turn) implement() (result, error) {
	for _, file := range txtar.Parse(script).Files {
		if path, ok := strings.CutPrefix(file.Name, fmt.Sprintf("%s.%d/", cmp.Or(t.Task.ID, "feedback"), t.Attempt)); ok {
			if err := os.WriteFile(path, file.Data, 0o666); err != nil {
				return result{}, err
			}
		}
	}
	if t.Task.ID == "" {
		return result{Summary: "kg-to-lb now refuses a negative weight."}, nil
	}
	name, ok := map[string]string{"1": "c-to-f", "2": "kg-to-lb"}[t.Task.ID]
	if !ok {
		return result{Summary: "Add the list command."}, nil
	}

	// Both conversions add a last line to the README, which is their conflict.
	readme, err := os.ReadFile("README.md")
	if err != nil {
		return result{}, err
	}
	r := result{Summary: "Add " + name + ".", ExtraFiles: []role.ExtraFile{{Path: "README.md", Reason: "It lists the conversions."}}}
	switch markers := regexp.MustCompile(`(?m)^(<{7}|={7}|>{7}).*\n`); {
	case markers.Match(readme):
		readme, r.Summary = markers.ReplaceAll(readme, nil), "Add "+name+", keeping both new lines of the README."
	case t.Attempt == 1:
		readme = fmt.Appendf(readme, "- `%s`\n", name)
	case t.Task.ID == "1":
		r.Summary = "Add " + name + ", multiplying before dividing."
	default:
		r.Summary = "Add " + name + ", refusing what is not a number."
	}
	return r, os.WriteFile("README.md", readme, 0o666)
}
