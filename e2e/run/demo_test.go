//go:build e2e

package run_test

import (
	"strings"
	"testing"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
)

func TestDemoWithARealAgent(t *testing.T) {
	server := model.Start(t, func(r *model.Request) model.Reply {
		switch roleOf(r) {
		case "planner":
			return r.Steps(model.Submit(result{"summary": "planned", "tasks": []result{{"id": "1", "title": "Convert kilograms"}}}))
		case "implementer":
			return r.Steps(model.Write("lib/weight.sh", "convert_kg_to_g() { echo $(($1 * 1000)); }\n"), model.Submit(approval))
		}
		return r.Steps(model.Submit(approval))
	})
	r := rig.New(t, "claude", server)
	out := project{t, r, r.Home}.output(binary, "demo", "--agent", "claude")
	for _, want := range []string{"with a real agent", "started with claude sonnet", "1  done  Convert kilograms", "verified"} {
		if !strings.Contains(out, want) {
			t.Errorf("the demo did not print %q:\n%s", want, out)
		}
	}
}
