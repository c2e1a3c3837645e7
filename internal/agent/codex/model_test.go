package codex

import (
	"slices"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/role"
)

func TestAModelIsNamedOnlyIfChosen(t *testing.T) {
	for model, want := range map[string][]string{"": nil, "large": {"--model=large"}} {
		p, err := launch(agent.Request{
			Access: role.Read, Model: model, Dir: t.TempDir(), Scratch: t.TempDir(), Env: []string{"HOME=" + t.TempDir()},
			Submit: func() (agent.Endpoint, error) { return agent.Endpoint{}, nil },
		})
		got := slices.DeleteFunc(p.Args, func(arg string) bool { return !strings.HasPrefix(arg, "--model") })
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("the model %q gives %q: %v", model, got, err)
		}
	}
}
