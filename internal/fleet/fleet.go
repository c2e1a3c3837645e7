// Package fleet carries out turns and checks on other machines.
//
// Each is a call to the worker that the [Coordinator] chose for it. A standalone
// Temporal activity on that worker's queue starts the call and waits for it; if the
// activity times out, another attaches to the same call. Temporal carries only names
// and signs of life: requests, commits and transcripts travel as parcels on the git
// remote. Work that is given up on is a new call with new refs, so nothing that its
// first worker does later can be taken for its result.
package fleet

import (
	"context"
	"log/slog"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/turn"
)

// The activities. The number is that of the protocol, so that versions which
// cannot work together do not see each other.
const (
	presenceActivity = "tewake.2.presence"
	workActivity     = "tewake.2.work"
	releaseActivity  = "tewake.2.release"
)

// A worker's presence runs out before its work does, so that work which has
// timed out is not handed to it again.
const (
	beatEvery       = time.Second
	presenceTimeout = 8 * time.Second
	workTimeout     = 12 * time.Second // without a heartbeat
	pickUpTimeout   = 10 * time.Second // a worker takes all that it is sent at once
	recovery        = 30 * time.Second // in which workers find a server again
	orphanTimeout   = 5 * time.Minute  // after which a worker stops a call that nobody waits for
	forever         = 10 * 365 * 24 * time.Hour
	requestTimeout  = 5 * time.Second // of one request to the server
)

// Credentials names the variables of Temporal's that agents and checks do not get.
var Credentials = []string{"TEMPORAL_API_KEY", "TEMPORAL_TLS_CLIENT_KEY_DATA", "TEMPORAL_CODEC_AUTH"}

// Remedy is for a server that cannot be reached, or refuses.
const Remedy = "Check its address, and your TEMPORAL_ settings for the namespace, TLS and the API key. " +
	"It must be version 1.31 or later, with standalone activities on."

// Offer is what a worker does for one remote. It is the input of its presence.
type Offer struct {
	Name      string // new with each process
	Jobs      int
	CheckJobs int
	Agents    []string
}

// order is the input of a work activity, and receipt its result.
type (
	order struct {
		// Scope names the run's refs, and differs between clones.
		Scope  string
		Call   string
		Parcel string
	}
	receipt struct{ Parcel string }
)

func (o order) in() string  { return o.Call + "-in" }
func (o order) out() string { return o.Call + "-out" }

// beat is what a heartbeat tells of a turn.
type beat struct {
	Progress turn.Progress
	Doing    string
}

// release is the input of a release activity. No Holder stands for the whole run.
type release struct{ Scope, Holder string }

// request is what an order's parcel holds: one of Turn and Check.
type request struct {
	Run   string
	Turn  *turn.Request      `json:",omitempty"`
	Check *turn.CheckRequest `json:",omitempty"`
}

func (r request) step() string {
	if r.Turn != nil {
		return r.Turn.Step
	}
	return r.Check.Step
}

func (r request) commit() string {
	if r.Turn != nil {
		return r.Turn.Commit
	}
	return r.Check.Commit
}

// reply is what a receipt's parcel holds.
type reply struct {
	Turn     turn.Result
	Progress turn.Progress
	Check    turn.CheckResult
	// Portable says that the checks depended on nothing of the worker's own: no
	// copy file, and no submodule that it could not get.
	Portable bool
	// Stopped says that the work was cancelled before its end.
	Stopped bool
	// Edits is a commit with the files of a turn that was stopped, if it had changed any.
	Edits string `json:",omitempty"`
	// LogDir is where the paths of logs in the results point to.
	LogDir string
}

// dial returns a client that connects when it is first used. All but the address
// comes from Temporal's own variables and configuration file.
func dial(address, identity string) (client.Client, error) {
	options, err := envconfig.LoadDefaultClientOptions()
	if err == nil {
		options.HostPort, options.Identity = address, identity
		options.Logger = log.NewStructuredLogger(slog.New(slog.DiscardHandler))
		var c client.Client
		if c, err = client.NewLazyClient(options); err == nil {
			return c, nil
		}
	}
	return nil, fault.New("Temporal's settings: %v", err).Remedy("Mend the TEMPORAL_ variables, or temporal.toml.")
}

// pause reports false if ctx ends first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
