package workspace_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/tewake/tewake/internal/git/gittest"
	"github.com/tewake/tewake/internal/workspace"
)

type files = gittest.Files

// must returns value, and panics on err: a call that returns two values cannot
// be given t as well.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// leases holds the holder of each workspace, or "".
type leases []string

func (l *leases) Lease(run, holder, kind string) (string, error) {
	i := slices.Index(*l, run+holder)
	if i < 0 {
		*l = append(*l, "")
		i = slices.Index(*l, "")
		(*l)[i] = run + holder
	}
	return fmt.Sprintf("%s-%d", kind, i+1), nil
}

func (l *leases) Release(run, holder string) error {
	if i := slices.Index(*l, run+holder); i >= 0 {
		(*l)[i] = ""
	}
	return nil
}

func project() files {
	return files{".gitignore": "*.log\nnode_modules/\n", "main.go": "main", "src/a": "a", "src/deep/b": "b"}
}

// fixture is a workspace that has the user's HEAD checked out.
type fixture struct {
	kind workspace.Kind
	*workspace.Workspace
	t       testing.TB
	user    *gittest.Folder
	inside  *gittest.Folder // the workspace, as an agent sees it
	pool    *workspace.Pool
	poolDir string
	base    string
}

func newFixture(t testing.TB) *fixture {
	user := gittest.New(t)
	user.Commit("base", project())
	return fixtureOf(t, user)
}

func fixtureOf(t testing.TB, user *gittest.Folder) *fixture {
	return fixtureOfKind(t, user, workspace.Agent)
}

func fixtureOfKind(t testing.TB, user *gittest.Folder, kind workspace.Kind) *fixture {
	f := &fixture{t: t, kind: kind, user: user, poolDir: gittest.TempDir(t) + "/作業 pool", base: user.Git("rev-parse", "HEAD")}
	f.restart()
	f.inside = gittest.At(t, f.Dir)
	f.checkout(f.base)
	return f
}

// restart forgets all that a new process would not know.
func (f *fixture) restart() {
	f.pool = workspace.NewPool(f.user.Open(), f.poolDir, &leases{})
	f.Workspace = must(f.pool.Lease("run", "task", f.kind))
}

func (f *fixture) checkout(commit string) {
	f.t.Helper()
	ok(f.t, f.Checkout(f.t.Context(), commit))
}

// agent runs a script in the workspace.
func (f *fixture) agent(script string) {
	f.t.Helper()
	f.Touch()
	f.inside.Sh(script)
}

func (f *fixture) snapshot() workspace.Snapshot {
	f.t.Helper()
	snapshot, err := f.Snapshot(f.t.Context(), "turn")
	ok(f.t, err)
	return snapshot
}

// changes takes a snapshot, and returns its changes in the form "M path".
func (f *fixture) changes() []string {
	f.t.Helper()
	var changes []string
	for _, c := range f.snapshot().Changes {
		changes = append(changes, c.Status.String()+" "+c.Path)
	}
	return changes
}
