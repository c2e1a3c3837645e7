package fleet

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
)

// How a coordinator starts, follows and stops the activities of a call.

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

func (c *Coordinator) latest(made call) client.StartActivityOptions {
	return c.activity(fmt.Sprintf("%s-%d", made.Order.Call, made.Lapses), made.Worker)
}

func (c *Coordinator) handle(made call) client.ActivityHandle {
	return c.client.GetActivityHandle(client.GetActivityHandleOptions{ActivityID: c.latest(made).ID})
}

// worthAttaching reports whether a call's worker may still be at it, although its
// activity ended with err. Missed heartbeats may be the server's fault.
func (c *Coordinator) worthAttaching(err error) bool {
	timeout, ok := errors.AsType[*temporal.TimeoutError](err)
	return ok && (timeout.TimeoutType() != enums.TIMEOUT_TYPE_SCHEDULE_TO_START || time.Since(time.Unix(c.lastOutage.Load(), 0)) < recovery)
}

// follow returns a call's receipt, through as many activities as that takes. It
// recalls the call when ctx ends. Unless the error is lost, the worker may still be at it.
func (c *Coordinator) follow(ctx context.Context, made call, note string, hear func(beat)) (receipt, error) {
	done, err := c.await(ctx, made, hear)
	for c.worthAttaching(err) {
		made.Lapses++
		if err := made.write(note); err != nil {
			return done, err
		}
		done, err = c.await(ctx, made, hear)
	}
	if err == nil {
		return done, nil
	}
	if ctx.Err() != nil {
		if done, err = c.recall(context.WithoutCancel(ctx), made); err != nil {
			return done, ctx.Err()
		} else if done.Parcel != "" {
			return done, nil
		}
		err = lost{errStopped}
	}
	looking, cancel := context.WithTimeout(context.WithoutCancel(ctx), workTimeout)
	defer cancel()
	if done, ok := c.salvage(looking, made.Order); ok {
		return done, nil
	}
	return done, err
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
		_, err := c.client.ExecuteActivity(ctx, c.latest(made), workActivity, made.Order)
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
