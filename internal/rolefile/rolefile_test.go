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

func TestAnEditorsLabelIsNoModel(t *testing.T) {
	for model, want := range map[string]string{"Large 2 (copilot)": "", "Large 2": "", "GPT-4.1": "", "gpt-4.1": "gpt-4.1", "Own/Large-2": "Own/Large-2"} {
		if got := (Stack{{Model: model, Agent: "copilot"}}).Model("copilot"); got != want {
			t.Errorf("%q asks for %q, want %q", model, got, want)
		}
	}
}
