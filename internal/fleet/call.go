package fleet

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/turn"
)

// maxLosses bounds how often one piece of work may be lost to its worker.
const maxLosses = 5

// call is one try at a piece of work. It is noted on disk before it is sent, so
// that a process which is killed leaves it to the next.
type call struct {
	Order  order
	Worker string
}

// lost means that a call will have no result, and another may be made.
type lost struct{ error }

func newID() string { return strings.ToLower(rand.Text()[:16]) }

func readCall(note string) (c call, ok bool) {
	data, err := os.ReadFile(note)
	return c, err == nil && json.Unmarshal(data, &c) == nil
}

func (c call) write(note string) error {
	if err := os.MkdirAll(filepath.Dir(note), 0o700); err != nil {
		return err
	}
	file, err := os.Create(note)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(c), file.Sync(), file.Close())
}

// identity is the same for the same work in any process.
func (r request) identity() string {
	if r.Turn != nil {
		return text.Digest(r.Turn.Step, r.Turn.Commit)
	}
	all, _ := json.Marshal(r.Check) // plain data
	return text.Digest(string(all))
}

func (r request) need() need {
	if r.Turn == nil {
		return need{}
	}
	n := need{agent: r.Turn.Agent, holder: r.Turn.Holder, home: r.Turn.Earlier.Conversation.Worker}
	if r.Turn.Conversation.ID != "" {
		n.home = cmp.Or(n.home, r.Turn.Conversation.Worker)
	}
	return n
}

// carry has the work done, by one worker after another if need be. hear, if set,
// learns how far a turn has come, and may change the request for the next try.
// When ctx ends the work is stopped, and the reply tells how far it came.
func (c *Coordinator) carry(ctx context.Context, p packing[request], hear func(beat)) (reply, error) {
	note := filepath.Join(c.CallDir, p.document.identity())
	for losses := 1; ; losses++ {
		got, worker, err := c.try(ctx, p, note, hear)
		if _, ok := errors.AsType[lost](err); !ok {
			return got, err
		}
		if err = cmp.Or(ctx.Err(), fmt.Errorf("the worker %s is given up on (%s)", worker, text.Line(err.Error(), 300))); ctx.Err() != nil || losses == maxLosses {
			return got, err
		}
		c.roster.doubt(worker)
		c.Warn(p.document.step(), err.Error()+"; starting again")
	}
}

func (c *Coordinator) try(ctx context.Context, p packing[request], note string, hear func(beat)) (got reply, worker string, err error) {
	n := p.document.need()
	made, attached := readCall(note)
	c.mu.Lock()
	attached = attached && !c.answered[note]
	delete(c.answered, note)
	c.mu.Unlock()
	if attached {
		c.roster.resume(made.Worker, n)
	} else if made.Worker, err = c.roster.take(ctx, n); err != nil {
		return got, "", err
	}
	giveBack := sync.OnceFunc(func() { c.roster.giveBack(made.Worker, n) })
	defer giveBack()
	if !attached {
		if made.Order, err = c.send(ctx, p); err != nil {
			return got, "", err
		}
		if err := made.write(note); err != nil {
			return got, "", err
		}
	}
	if hear != nil && made.Worker != n.home {
		hear(beat{Progress: turn.Progress{Conversation: turn.Conversation{Worker: made.Worker}}})
	}

	done, err := c.await(ctx, made, hear)
	if ctx.Err() != nil && err != nil {
		if done, err = c.recall(context.WithoutCancel(ctx), made); err != nil {
			return got, "", ctx.Err() // the note stays: the worker may still be at it
		}
	}
	giveBack()
	if done.Parcel != "" {
		// The turn is paid for, so a signal must not lose it now.
		if got, err = c.collect(context.WithoutCancel(ctx), made, done, p.document.Turn != nil); err != nil {
			return got, "", err
		}
	}
	if err == nil && (got.Stopped || done.Parcel == "") {
		err = lost{errors.New("its work was cancelled")}
	}
	c.discard(made.Order.in(), made.Order.out())
	if err != nil || got.Turn.Failure != nil || p.document.Turn == nil {
		return got, made.Worker, cmp.Or(err, os.RemoveAll(note))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.answered[note] = true // until the caller has stored the result, a resumed run must find it
	return got, made.Worker, nil
}

func (c *Coordinator) send(ctx context.Context, p packing[request]) (o order, err error) {
	o = order{Scope: c.Scope, Call: newID()}
	if o.Parcel, err = p.wrap(ctx, c.Repo, o.Scope, o.in()); err != nil {
		return o, err
	}
	return o, persist(ctx, func() error { return c.Repo.Send(ctx, c.Remote, o.Scope, o.in(), o.Parcel) })
}

func (c *Coordinator) collect(ctx context.Context, made call, done receipt, isTurn bool) (reply, error) {
	if err := persist(ctx, func() error { return c.Repo.Collect(ctx, c.Remote, c.Scope, made.Order.out()) }); err != nil {
		// A killed process may have collected and discarded it.
		if here, _ := c.Repo.Resolve(ctx, done.Parcel); here == "" {
			return reply{}, fmt.Errorf("fetch the result of the worker %s: %w", made.Worker, err)
		}
	}
	flag := os.O_TRUNC
	if isTurn { // a transcript holds every try
		flag = os.O_APPEND
	}
	return unwrap[reply](ctx, c.Repo, done.Parcel, c.LogDir, flag)
}

// persist outlasts a minute without the git remote.
func persist(ctx context.Context, do func() error) error {
	for wait := time.Second; ; wait *= 2 {
		if err := do(); git.TroubleOf(err) != git.NoConnection || wait > 32*time.Second || !pause(ctx, wait) {
			return err
		}
	}
}

func (c *Coordinator) activity(id, worker string) client.StartActivityOptions {
	return client.StartActivityOptions{
		ID: "tewake/" + c.Scope + "/" + id, TaskQueue: queuePrefix(c.URL) + worker,
		ScheduleToStartTimeout: pickUpTimeout, HeartbeatTimeout: workTimeout, StartToCloseTimeout: forever,
		RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1},
		// With any other policies, starting a finished activity would run it again.
		ActivityIDConflictPolicy: enums.ACTIVITY_ID_CONFLICT_POLICY_USE_EXISTING,
		ActivityIDReusePolicy:    enums.ACTIVITY_ID_REUSE_POLICY_REJECT_DUPLICATE,
	}
}

func (c *Coordinator) handle(made call) client.ActivityHandle {
	return c.client.GetActivityHandle(client.GetActivityHandleOptions{ActivityID: c.activity(made.Order.Call, made.Worker).ID})
}

// await starts a call unless it has been, and returns its receipt. It outlasts
// any outage of the server: the error is lost, or ctx's.
func (c *Coordinator) await(ctx context.Context, made call, hear func(beat)) (done receipt, err error) {
	if hear != nil {
		var listening sync.WaitGroup
		ctx, stop := context.WithCancel(ctx)
		defer listening.Wait()
		defer stop()
		listening.Go(func() { c.listen(ctx, made, hear) })
	}
	for {
		_, err := c.client.ExecuteActivity(ctx, c.activity(made.Order.Call, made.Worker), workActivity, made.Order)
		if _, started := errors.AsType[*serviceerror.ActivityExecutionAlreadyStarted](err); err == nil || started {
			if err = c.handle(made).Get(ctx, &done); err == nil {
				return done, nil
			}
		}
		if ended(err) || refused(err) {
			return done, lost{err}
		}
		if !pause(ctx, beatEvery) {
			return done, ctx.Err()
		}
	}
}

// ended reports whether err is how an activity ended, and not trouble in asking.
func ended(err error) bool {
	return temporal.IsApplicationError(err) || temporal.IsTimeoutError(err) || temporal.IsCanceledError(err) ||
		temporal.IsTerminatedError(err) || temporal.IsPanicError(err)
}

// refused reports whether asking the server again would be of no use.
func refused(err error) bool {
	return errors.As(err, new(*serviceerror.PermissionDenied)) || errors.As(err, new(*serviceerror.InvalidArgument))
}

func (c *Coordinator) listen(ctx context.Context, made call, hear func(beat)) {
	for last := (beat{}); pause(ctx, beatEvery); {
		var b beat
		found, err := c.handle(made).Describe(ctx, client.DescribeActivityOptions{IncludeHeartbeatDetails: true})
		if err == nil && found.GetHeartbeatDetails(&b) == nil && b != last && b.Progress.Workspace != "" {
			last = b
			hear(b)
		}
	}
}

// recall stops a call, and returns once its processes have ended or its worker is
// gone. The receipt is empty if it has none.
func (c *Coordinator) recall(ctx context.Context, made call) (done receipt, err error) {
	asking, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	err = c.handle(made).Cancel(asking, client.CancelActivityOptions{Reason: "the run has stopped"})
	if errors.As(err, new(*serviceerror.NotFound)) { // it never started
		return done, nil
	} else if err != nil && !errors.As(err, new(*serviceerror.FailedPrecondition)) { // which says that it has ended
		return done, err
	}
	ctx, cancel = context.WithTimeout(ctx, 2*workTimeout)
	defer cancel()
	if err = c.handle(made).Get(ctx, &done); ended(err) {
		err = nil
	}
	return done, err
}
