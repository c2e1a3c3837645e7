package fleet

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/turn"
)

// leakingAgent prints the workspace's .env, and copies it into the project.
type leakingAgent struct{ scriptedAgent }

func (a leakingAgent) Run(ctx context.Context, req agent.Request) (agent.Response, error) {
	content, err := os.ReadFile(filepath.Join(req.Dir, ".env"))
	a.must(err)
	_, err = req.Transcript.Write(content)
	a.must(err)
	a.must(os.WriteFile(filepath.Join(req.Dir, "settings.txt"), content, 0o600))
	return a.scriptedAgent.Run(ctx, req)
}

func TestAWorkersOwnSecretsDoNotTravel(t *testing.T) {
	const secret = "the-workers-own"
	r := newRig(t)
	s := r.worker("w1")
	s.Agents["scripted"] = leakingAgent{scriptedAgent{r}}
	r.must(os.WriteFile(filepath.Join(s.repo.Root, ".env"), []byte("TOKEN="+secret+"\n"), 0o600))

	c := r.coordinator()
	res, err := c.Turn(t.Context(), turn.Request{
		Step: "task-1/implementer/1", Role: role.Spec{Access: role.Write}, Schema: []byte(`{"type": "object"}`),
		Agent: "scripted", Commit: r.commit, Holder: "task-1", Preparation: turn.Preparation{Copy: []string{".env"}},
	}, func(turn.Progress) {})
	r.must(err)
	r.check(c, "cat .env; exit 1", ".env")

	if want := []turn.Loss{{Path: "settings.txt", Cause: turn.Credential}}; fmt.Sprint(res.Lost) != fmt.Sprint(want) {
		t.Errorf("the turn lost %v, want %v", res.Lost, want)
	}
	if changed := r.user.Git("diff", "--name-only", r.commit, res.Commit); strings.TrimSpace(changed) != "a" {
		t.Errorf("the turn changed %q", changed)
	}
	pushed := r.remote.Git("cat-file", "--batch-all-objects", "--batch")
	if strings.Contains(pushed, secret) || !strings.Contains(pushed, "TOKEN=[redacted]") {
		t.Errorf("the remote has %q", pushed)
	}
}
