package fleet

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"golang.org/x/sync/semaphore"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/redact"
	"github.com/tewake/tewake/internal/turn"
)

// Worker carries out turns and checks for coordinators.
type Worker struct {
	Address string   // of Temporal
	Remotes []string // URLs
	// Dir holds its clones and workspaces, which outlast it.
	Dir             string
	Jobs, CheckJobs int
	Agents          map[string]agent.Agent
	Masker          *redact.Masker
	// Withheld names variables that agents and checks do not get.
	Withheld []string
	Sandbox  turn.Sandbox
	// Progress may be called concurrently.
	Progress func(journal.Event)

	offer         Offer
	client        client.Client
	turns, checks *semaphore.Weighted

	mu       sync.Mutex
	draining bool
	working  sync.WaitGroup
}

// Serve works until ctx ends. Then it takes nothing new, and returns once what
// it has is finished.
func (w *Worker) Serve(ctx context.Context, agents []string) (err error) {
	host, _ := os.Hostname() // the rest of the name is enough
	host, _, _ = strings.Cut(host, ".")
	w.offer = Offer{Name: host + "-" + newID()[:5], Jobs: w.Jobs, CheckJobs: w.CheckJobs, Agents: agents}
	w.turns, w.checks = semaphore.NewWeighted(int64(w.Jobs)), semaphore.NewWeighted(int64(w.CheckJobs))
	if w.client, err = dial(w.Address, w.offer.Name); err != nil {
		return err
	}
	defer w.client.Close()
	if _, err := present(ctx, w.client, queuePrefix(w.Remotes[0]), func(string) (Offer, bool) { return Offer{}, true }); err != nil {
		return fault.New("Temporal at %s: %v", w.Address, err).Remedy(Remedy)
	}

	shops := make([]*shop, len(w.Remotes))
	for i, url := range w.Remotes { // all of them, before it takes work for any
		if shops[i], err = w.openShop(ctx, url); err != nil {
			return err
		}
		defer shops[i].close()
	}

	ctx, stop := context.WithCancel(ctx)
	var attending sync.WaitGroup
	defer attending.Wait()
	defer stop()
	for i, url := range w.Remotes {
		s, queue := shops[i], queuePrefix(url)+w.offer.Name
		poller := w.poller(ctx, queue, s)
		if err := poller.Start(); err != nil {
			stop() // or the other pollers would wait for their presences
			return fmt.Errorf("poll Temporal at %s: %w", w.Address, err)
		}
		defer poller.Stop()
		attending.Go(func() { w.attend(ctx, queue) })
		w.say(journal.Good, "", "%s serves %s from %s, with %s; %d turns at once", w.offer.Name, Repository(url), s.repo.Root, strings.Join(agents, ", "), w.Jobs)
	}

	<-ctx.Done()
	w.mu.Lock()
	w.draining = true
	w.mu.Unlock()
	w.say(journal.Info, "", "finishing the work in hand; a second signal ends the worker at once")
	w.working.Wait()
	return nil
}

func (w *Worker) poller(serving context.Context, queue string, s *shop) worker.Worker {
	// It takes all that it is sent, and queues it here with heartbeats going, so
	// that work which is not picked up means a worker that is gone.
	poller := worker.New(w.client, queue, worker.Options{
		DisableWorkflowWorker: true, MaxConcurrentActivityExecutionSize: 1000,
		MaxHeartbeatThrottleInterval: beatEvery, WorkerStopTimeout: time.Minute,
	})
	poller.RegisterActivityWithOptions(func(ctx context.Context, _ Offer) error {
		for activity.RecordHeartbeat(ctx); pause(serving, presenceTimeout/4) && ctx.Err() == nil; {
			activity.RecordHeartbeat(ctx)
		}
		return nil
	}, activity.RegisterOptions{Name: presenceActivity})
	poller.RegisterActivityWithOptions(s.attach, activity.RegisterOptions{Name: workActivity})
	poller.RegisterActivityWithOptions(s.release, activity.RegisterOptions{Name: releaseActivity})
	return poller
}

func (w *Worker) enter() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.draining {
		w.working.Add(1)
	}
	return !w.draining
}

// attend keeps the worker present, and makes it so again after an outage or a sleep.
func (w *Worker) attend(ctx context.Context, queue string) {
	for {
		handle, err := w.client.ExecuteActivity(ctx, client.StartActivityOptions{
			ID: queue, TaskQueue: queue, ScheduleToStartTimeout: presenceTimeout, HeartbeatTimeout: presenceTimeout, StartToCloseTimeout: forever,
			RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1}, ActivityIDConflictPolicy: enums.ACTIVITY_ID_CONFLICT_POLICY_USE_EXISTING,
		}, presenceActivity, w.offer)
		if err == nil {
			err = handle.Get(ctx, nil)
		}
		if err != nil && ctx.Err() == nil {
			w.say(journal.Warn, "", "lost touch with Temporal (%v); trying again", err)
		}
		if !pause(ctx, beatEvery) {
			return
		}
	}
}

func (w *Worker) say(level journal.Level, subject, format string, args ...any) {
	w.Progress(journal.Event{At: time.Now(), Subject: subject, Level: level, Text: fmt.Sprintf(format, args...)})
}
