package rolefile

import "testing"

func TestInstructions(t *testing.T) {
	const kept = "Submit a result.\n\n# Your role: planner\n\n"
	adds, replaces := File{Body: "Added."}, File{Body: "Replaced.", Replace: true}
	for name, tc := range map[string]struct {
		builtIn string
		stack   Stack
		want    string
	}{
		"no file":             {kept + "Own.", nil, kept + "Own."},
		"adds":                {kept + "Own.\n", Stack{adds}, kept + "Own.\n\nAdded.\n"},
		"replaces":            {kept + "Own.\n", Stack{replaces}, kept + "Replaced.\n"},
		"replaces, then adds": {kept + "Own.\n", Stack{replaces, adds}, kept + "Replaced.\n\nAdded.\n"},
		"replaces twice":      {kept + "Own.\n", Stack{{Body: "First.", Replace: true}, replaces}, kept + "Replaced.\n"},
		"no heading":          {"Submit a result.\n", Stack{replaces}, "Submit a result.\n\nReplaced.\n"},
	} {
		if got := tc.stack.Instructions(tc.builtIn); got != tc.want {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}

func TestModelIsOnlyForItsAgent(t *testing.T) {
	stack := Stack{{Model: "opus", Agent: "claude"}, {Model: "large"}, {Agent: "claude"}}
	for agent, want := range map[string]string{"claude": "opus", "codex": "", "": ""} {
		if got := stack.Model(agent); got != want {
			t.Errorf("the model for %q is %q, want %q", agent, got, want)
		}
	}
}
