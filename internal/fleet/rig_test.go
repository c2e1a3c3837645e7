package fleet

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"golang.org/x/sync/semaphore"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/git/gittest"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/redact"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/turn"
)

// rig is a user's repository, its remote and workers, with real git, a scripted
// agent and a scripted Temporal. e2e/fleet has the real one.
type rig struct {
	client.Client
	t            *testing.T
	user, remote *gittest.Folder
	commit       string
	options      Options
	shops        map[string]*shop
	offers       []Offer
	activities   sync.Map // *scriptedActivity, by ID

	turns  atomic.Int32 // that the agent has taken
	silent bool         // workers finish their calls, and their activities fail
	stored bool         // the journal has every outcome
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, user: gittest.New(t), remote: gittest.New(t, "--bare"), shops: map[string]*shop{}}
	r.commit = r.user.Commit("First", gittest.Files{".gitignore": ".env\n"})
	r.user.Git("remote", "add", origin, r.remote.Dir)
	r.options = Options{
		Remote: origin, URL: r.remote.Dir, Run: "0001-run", Scope: "fleet-test-1", Repo: r.user.Open(),
		Verdicts: &memory{verdicts: map[string]journal.Verdict{}}, LogDir: t.TempDir(), CallDir: filepath.Join(t.TempDir(), "calls"),
		Stored: func(string, string) bool { return r.stored }, Warn: func(_, line string) { t.Log(line) },
	}
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) newWorker(name string) *Worker {
	return &Worker{
		Dir: gittest.TempDir(r.t), CheckJobs: 1, Agents: map[string]agent.Agent{"scripted": scriptedAgent{r}}, Masker: &redact.Masker{},
		Progress: func(e journal.Event) { r.t.Log(e.Text) }, turns: semaphore.NewWeighted(1), checks: semaphore.NewWeighted(1),
		offer: Offer{Name: name, Jobs: 1, CheckJobs: 1, Agents: []string{"scripted"}},
	}
}

func (r *rig) worker(name string) *shop {
	s, err := r.newWorker(name).openShop(r.t.Context(), r.remote.Dir)
	r.must(err)
	r.t.Cleanup(s.close)
	r.shops[name], r.offers = s, append(r.offers, s.offer)
	return s
}

// coordinator stands for a new process.
func (r *rig) coordinator() *Coordinator {
	c := newCoordinator(r.options, r)
	c.roster.update(r.offers)
	c.Warn = func(step, line string) {
		r.options.Warn(step, line)
		c.roster.update(r.offers) // a worker that was doubted is confirmed
	}
	return c
}

func (r *rig) turn(c *Coordinator) turn.Result {
	r.t.Helper()
	res, err := c.Turn(r.t.Context(), turn.Request{
		Step: "task-1/implementer/1", Role: role.Spec{Access: role.Write}, Schema: []byte(`{"type": "object"}`),
		Agent: "scripted", Commit: r.commit, Holder: "task-1",
	}, func(turn.Progress) {})
	r.must(err)
	return res
}

func (r *rig) check(c *Coordinator, script string, copies ...string) (check.State, []string) {
	r.t.Helper()
	res, err := c.Check(r.t.Context(), turn.CheckRequest{
		Step: "task-1/check/1", Commit: r.commit, Since: r.commit,
		Checks: []check.Spec{{Name: "test", Run: script}}, Preparation: turn.Preparation{Copy: copies},
	})
	r.must(err)
	return res.Report[0].State, res.Warnings
}

type scriptedAgent struct{ *rig }

func (scriptedAgent) Info() agent.Info         { return agent.Info{} }
func (scriptedAgent) Describe([]byte) []string { return nil }
func (a scriptedAgent) Run(_ context.Context, req agent.Request) (agent.Response, error) {
	a.turns.Add(1)
	return agent.Response{}, os.WriteFile(filepath.Join(req.Dir, "a"), nil, 0o600)
}

// scriptedActivity has ended by the time that its start returns.
type scriptedActivity struct {
	client.ActivityHandle
	done receipt
	err  error
}

func (r *rig) Close() {}

func (r *rig) ExecuteActivity(ctx context.Context, o client.StartActivityOptions, _ any, args ...any) (client.ActivityHandle, error) {
	if _, known := r.activities.Load(o.ID); known {
		return nil, &serviceerror.ActivityExecutionAlreadyStarted{}
	}
	s, a := r.shops[strings.TrimPrefix(o.TaskQueue, queuePrefix(r.remote.Dir))], &scriptedActivity{}
	switch input := args[0].(type) {
	case release:
		a.err = s.release(ctx, input)
	case order:
		a.done, a.err = s.work(ctx, input, &pulse{})
	}
	if a.err != nil || r.silent {
		a.done, a.err = receipt{}, temporal.NewApplicationErrorWithCause("scripted", "", a.err)
	}
	r.activities.Store(o.ID, a)
	return a, nil
}

func (r *rig) GetActivityHandle(o client.GetActivityHandleOptions) client.ActivityHandle {
	a, _ := r.activities.Load(o.ActivityID)
	return a.(*scriptedActivity)
}

func (a *scriptedActivity) Get(_ context.Context, result any) error {
	if done, ok := result.(*receipt); ok {
		*done = a.done
	}
	return a.err
}

func (*scriptedActivity) Cancel(context.Context, client.CancelActivityOptions) error {
	return serviceerror.NewUnavailable("scripted")
}

func (*scriptedActivity) Describe(context.Context, client.DescribeActivityOptions) (*client.ActivityExecutionDescription, error) {
	return nil, serviceerror.NewUnavailable("scripted")
}
