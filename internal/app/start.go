package app

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/fleet"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/glob"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/redact"
	"github.com/tewake/tewake/internal/remote"
	"github.com/tewake/tewake/internal/slug"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/plan"
	"github.com/tewake/tewake/internal/workspace"
)

const branchPrefix = "tewake/"

// Job is work that has been found sound, and not yet started. Nothing has been
// written, and nothing run that the repository configures.
type Job struct {
	// Began, if set, is called once the run is locked and stored, before any work.
	// An error ends the job.
	Began func(status.Run) error

	app *App
	pinned
	cast cast
	// commands is all that the job will carry out, if nothing stops it.
	commands []string
	// commit is the base or the branch's head: "" before the first commit.
	commit  string
	notes   []string
	remote  *remote.Remote     // if it ships
	fleet   *fleet.Coordinator // while it is carried out with one
	showing sync.Mutex
	watch   bool
	resumes bool // so it takes the user's edits
	awake   awake
	// The run's plan, as recall found it before the stage in hand.
	tasks    []planfile.Task
	unbuilt  []string // the titles of those that have not landed
	document string

	run *journal.Run // nil for a new one
	// begin readies the run, which is locked unless it is new, and returns the
	// first stage to carry out.
	begin func(ctx context.Context) (first int, err error)
	lock  *journal.Lock
}

// Run returns the job of a new run.
func (a *App) Run(ctx context.Context, req RunRequest, opts Options) (*Job, error) {
	return a.build(ctx, runCommand, req, opts)
}

// build returns the job of a new run in which command builds a plan.
func (a *App) build(ctx context.Context, command string, req RunRequest, opts Options) (_ *Job, err error) {
	issue := 0
	if req.Issue != "" {
		if issue, err = a.withIssue(ctx, &req); err != nil {
			return nil, err
		}
	}
	r, title, err := a.request(req)
	if r.Issue = issue; err != nil {
		return nil, err
	}
	job, err := a.newRun(ctx, command, r, title, req.Dirty, opts)
	switch {
	case err != nil || r.Approved && req.Dirty:
		return job, err
	case r.Approved:
		return job, job.noteMissing(ctx)
	}
	job.request.Tasks, err = a.resolveFiles(ctx, r.Tasks, job.commit)
	return job, err
}

func (a *App) newRun(ctx context.Context, command string, req request, title string, dirty bool, opts Options) (*Job, error) {
	then, err := follow(command, opts.Then)
	if err != nil {
		return nil, err
	}
	commands := slices.Concat([]string{command}, then)
	if opts.Release != (ReleaseOptions{}) && !delivers(commands) {
		return nil, fault.New("--branch, --base, --no-pr and --no-push are for shipping").Remedy("Add --then ship, or give them to `tewake ship` later.")
	}
	req.Release, req.Built = opts.Release, slices.Contains(commands, runCommand)
	if req.From, err = a.repo.Position(ctx); err != nil {
		return nil, err
	}
	opts.Reload = true
	job, err := a.job(ctx, pinned{request: req}, opts, commands)
	if err != nil {
		return nil, err
	}
	job.commit = req.From.Commit
	uncommitted, err := a.repo.Uncommitted(ctx)
	if err != nil {
		return nil, err
	}
	uncommitted = slices.DeleteFunc(uncommitted, func(name string) bool {
		return job.copied(name) || name == req.PlanFile || name == config.FileName || slices.ContainsFunc(
			[]string{cmp.Or(req.Design.Out, req.Documents.Folder), path.Dir(plan.DefaultOut), path.Dir(plansFolder)},
			func(folder string) bool { return strings.HasPrefix(name, folder+"/") })
	})
	if len(uncommitted) > 0 && dirty {
		job.notes = append(job.notes, "the run starts from a commit with your uncommitted files: "+text.Some(uncommitted))
	} else if len(uncommitted) > 0 {
		job.notes = append(job.notes, "agents will not see your uncommitted files (--dirty includes them): "+text.Some(uncommitted))
	}
	job.begin = func(ctx context.Context) (int, error) { return 1, job.create(ctx, title, dirty) }
	return job, nil
}

func (a *App) job(ctx context.Context, p pinned, opts Options, commands []string) (job *Job, err error) {
	if err := a.repo.RequireVersion(ctx); err != nil {
		return nil, err
	}
	if p.settings, err = p.settings.revised(a.repo.Root, opts); err != nil {
		return nil, err
	}
	if delivers(commands) { // a run need not pin what no agent can edit, and a forge is often added for shipping
		if p.settings.Config.Forges, err = config.Forges(knownNames()); err != nil {
			return nil, err
		}
	}
	job = &Job{app: a, pinned: p, cast: newCast(a.repo.Root, p.settings.effective()), commands: commands, watch: opts.Watch}
	maskOwn(a.masker, job.cast.cfg)
	if f := job.cast.cfg.Fleet; f != (config.Fleet{}) {
		if _, err := a.fleetURL(ctx, f); err != nil {
			return nil, err
		}
	}
	if opts.NoWait { // for this process alone, so it is not pinned
		job.cast.cfg.Timeouts.Limit = 0
	}
	if opts.Watch && !slices.Contains(commands, teamCommand) {
		return nil, fault.New("--watch is for a team, and none is at work here").Remedy("Leave it out, or add --then team.")
	}
	if err := job.cast.confirm(outline(p.request, commands)); err != nil {
		return nil, err
	}
	return job, job.readyToDeliver(ctx)
}

// maskOwn adds the credentials that a configuration names.
func maskOwn(masker *redact.Masker, cfg config.Config) {
	for _, name := range tokenVariables(cfg) {
		masker.Add(os.Getenv(name))
	}
	for _, own := range cfg.Agents {
		masker.AddEnv(own.Env.Expand(os.Environ()))
	}
}

func (j *Job) create(ctx context.Context, title string, dirty bool) (err error) {
	a := j.app
	if j.commit == "" {
		if j.commit, err = a.repo.EmptyRoot(ctx); err != nil {
			return err
		}
	}
	if dirty {
		if j.commit, err = j.snapshot(ctx); err != nil {
			return err
		}
	}
	if j.commit, err = j.withDocuments(ctx, j.commit); err != nil {
		return err
	}
	pins, err := j.encode()
	if err != nil {
		return err
	}
	taken, err := a.highestNumber(ctx)
	if err != nil {
		return err
	}
	if a.journal == nil {
		if a.journal, err = journal.Create(a.repo.CommonDir); err != nil {
			return err
		}
	}
	n := journal.NewRun{Workflow: j.commands[0], Slug: slug.Make(title), Title: title, Base: j.commit, After: taken, Pins: pins, Next: j.commands[1:]}
	if builds(n.Workflow) {
		n.BranchPrefix = branchPrefix
	}
	j.run, j.lock, err = a.journal.Begin(n)
	return err
}

// copied reports whether a file reaches workspaces without being committed.
func (j *Job) copied(name string) bool {
	return workspace.IsAgentFile(name) || glob.Match(j.cast.cfg.Copy, name)
}

// snapshot returns the user's checkout as a commit, less the untracked files that are copied.
func (j *Job) snapshot(ctx context.Context) (string, error) {
	repo := j.app.repo
	commit, err := repo.SnapshotCheckout(ctx, j.commit)
	if err != nil {
		return "", err
	}
	changes, err := repo.Changes(ctx, j.commit, commit)
	if err != nil {
		return "", err
	}
	private := git.Paths(slices.DeleteFunc(changes, func(c git.Change) bool { return c.Status != git.Added || !j.copied(c.Path) }))
	if commit, err = repo.Restore(ctx, commit, j.commit, private); err != nil {
		return "", err
	}
	tree, err := repo.Tree(ctx, commit)
	if err != nil {
		return "", err
	}
	return repo.Extend(ctx, j.commit, tree, "Include uncommitted changes") // with no parent that has them
}

// highestNumber looks at branches and run folders, which may have come from
// another clone.
func (a *App) highestNumber(ctx context.Context) (highest int, err error) {
	names, err := a.repo.Branches(ctx, branchPrefix)
	if err != nil {
		return 0, err
	}
	folders, _ := os.ReadDir(filepath.Join(a.repo.Root, status.Folder(""))) // there may be none
	for _, folder := range folders {
		names = append(names, folder.Name())
	}
	for _, name := range names {
		digits, _, _ := strings.Cut(strings.TrimPrefix(name, branchPrefix), "-")
		if n, err := strconv.Atoi(digits); err == nil && len(digits) == 4 {
			highest = max(highest, n)
		}
	}
	return highest, nil
}
