package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/fleet"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/remote"
	"github.com/tewake/tewake/internal/status"
)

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
	commit   string
	detected *detectedSuite // nil until it is needed
	notes    []string
	private  []string           // the uncommitted files that --dirty leaves out
	remote   *remote.Remote     // if it ships
	fleet    *fleet.Coordinator // while it is carried out with one
	showing  sync.Mutex
	own      Options // those that hold for this process alone, and are not pinned
	awake    awake
	// confinement is known while the job is carried out.
	confinement confinement
	// The run's plan, as recall found it before the stage in hand.
	tasks    []planfile.Task
	unbuilt  []string // the titles of those that have not landed
	document string

	run *journal.Run // nil for a new one
	// begin stores the run or its new stages, takes its lock, and returns the
	// first stage to carry out.
	begin  func(ctx context.Context) (first int, err error)
	lock   *journal.Lock
	latest int64 // the last message that is no reason for a successor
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
	job = &Job{app: a, pinned: p, cast: newCast(a.repo.Root, p.settings.effective()), commands: commands, own: Options{Watch: opts.Watch, NoWait: opts.NoWait}}
	if err := a.learnSecrets(ctx, job.cast.cfg); err != nil {
		return nil, err
	}
	if f := job.cast.cfg.Fleet; f != (config.Fleet{}) {
		if _, err := a.fleetURL(ctx, f); err != nil {
			return nil, err
		}
	}
	if opts.NoWait {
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

func (a *App) continuable(ref string, opts Options) (*journal.Run, []journal.Stage, error) {
	if opts.Yes {
		if err := outsideTurn("--yes for a run that has begun"); err != nil {
			return nil, nil, err
		}
	}
	r, err := a.find(ref)
	if err != nil {
		return nil, nil, err
	}
	if r.Cancelled {
		return nil, nil, fault.New("%s was cancelled", r.ID).
			Remedy("`tewake apply %d` takes what it landed, and `tewake run --plan %d` builds its plan anew.", r.Number, r.Number)
	}
	stages, err := r.Stages()
	return r, stages, err
}

// jobOn returns a job on a run that exists. The caller sets its begin.
func (a *App) jobOn(ctx context.Context, r *journal.Run, p pinned, opts Options, commands []string) (*Job, error) {
	job, err := a.job(ctx, p, opts, commands)
	if err != nil {
		return nil, err
	}
	if err := a.learnTakenIn(ctx, p.request.From, r.Base); err != nil {
		return nil, err
	}
	job.run, job.commit = r, r.Base
	if r.Branch != "" {
		job.commit, err = a.head(ctx, r)
	}
	return job, err
}

// continuation returns a job on a run that exists, which begins by changing its stages.
func (a *App) continuation(ctx context.Context, r *journal.Run, p pinned, opts Options, commands []string, restage restage) (*Job, error) {
	job, err := a.jobOn(ctx, r, p, opts, commands)
	if err != nil {
		return nil, err
	}
	job.begin = func(context.Context) (int, error) {
		if err := job.takeLock(); err != nil {
			return 0, err
		}
		stages, err := r.Stages()
		if err != nil {
			return 0, err
		}
		stages, first := restage(stages)
		return first, job.store(stages)
	}
	return job, nil
}

// store writes a locked run's stages, and what j pins.
func (j *Job) store(stages []journal.Stage) error {
	pins, err := j.encode()
	if err != nil {
		return err
	}
	return j.run.Write(append(entriesOf(stages), pins)...)
}

// takeLock takes the lock of a run that exists, unless j was handed it.
func (j *Job) takeLock() (err error) {
	r := j.run
	if j.latest, err = r.Latest(); err != nil || j.lock != nil {
		return err
	}
	if j.lock, err = r.Lock(); errors.Is(err, journal.ErrLive) {
		return cmp.Or(j.app.unheld(r), fault.New("%s is already running in another process", r.ID).
			Remedy("Follow it with `tewake logs %d -f`, or stop it with `tewake cancel %d`.", r.Number, r.Number))
	}
	return err
}
