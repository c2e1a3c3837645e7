// Package turn carries out turns and checks on this machine.
//
// A turn is a function from a commit to a commit, and a check one from a commit
// to a report. What goes in and comes out is plain data, so that the engine can
// store it and need not know where the work is done.
package turn

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
)

// Request is one request to an agent.
type Request struct {
	Step    string
	Role    role.Spec
	Schema  json.RawMessage
	Task    *agent.Task
	Attempt int

	Agent, Model string
	Tools        []string

	// Prompt must be enough for an agent that remembers nothing. FollowUp, if
	// set, is what to say instead where the conversation goes on.
	Prompt, FollowUp string
	Files            []File
	Writes           []string
	// Hints holds the plan's partial names of files, and Wording the task's own words.
	Hints   []string `json:",omitempty"`
	Wording string   `json:",omitempty"`
	// Undecided holds the ignored files that the turn before this follow-up wrote.
	Undecided []string `json:",omitempty"`

	Commit string
	// Holder names the lease. Turns with one holder share a workspace, and must
	// not overlap.
	Holder      string
	Preparation Preparation
	// Format holds the formatters that run on what the turn changes.
	Format       []check.Formatter
	Conversation Conversation
	// Earlier is how far an earlier try of this same step came.
	Earlier Progress

	Timeout, Idle time.Duration
}

// File is an input of a turn. One of Text, Copy and Diff gives its content.
type File struct {
	Name string // in the inputs folder
	Text string
	Copy string // a file on this machine; Text stands in for it if it is gone
	Diff *Range
}

// Range is the change between two commits.
type Range struct{ From, To string }

// Preparation is what makes a fresh checkout able to run.
type Preparation struct {
	Setup   []string // lines for sh
	Copy    []string // untracked files of the user's
	Timeout time.Duration
	// TakenIn leads from the user's commit to the run's base, by which a worker learns the
	// credentials in the files that --dirty took in.
	TakenIn *Range `json:",omitempty"`
}

// Conversation is an agent's memory together with where it can go on: it holds
// absolute paths, so only in the workspace where it began.
type Conversation struct {
	agent.Conversation
	Agent     string `json:"agent,omitempty"`
	Workspace string `json:"workspace,omitempty"`
	Worker    string `json:"worker,omitempty"` // empty on the user's own machine
}

// Progress is what lets an interrupted turn go on with its edits and its
// conversation.
type Progress struct {
	Workspace    string       `json:"workspace,omitempty"`
	Conversation Conversation `json:"conversation,omitzero"`
}

// Result is how a turn ended.
type Result struct {
	// Value fits the request's schema. If there is none, Missing tells the
	// agent why, or Failure says why the agent could not work.
	Value   json.RawMessage `json:",omitempty"`
	Missing string
	Failure *agent.Failure

	// Commit is the workspace afterwards, pinned. It is the request's own if
	// nothing changed or the role only reads. After a Failure it holds unfinished
	// edits, if the workspace is still there.
	Commit       string
	Conversation Conversation
	Usage        agent.Usage
	Warnings     []string

	// Forced names the files that Commit has although git ignores them, and Lost
	// what it lacks. Both are empty for a role that only reads.
	Forced []string `json:",omitempty"`
	Lost   []Loss   `json:",omitempty"`
}

// CheckRequest asks for checks on a commit.
type CheckRequest struct {
	Step   string
	Commit string
	// Since is where the change that is being judged began. It is Commit if there is none.
	Since       string
	Checks      []check.Spec
	Preparation Preparation
	Timeout     time.Duration
	// Retry runs a failed check again, alone, to tell whether it is flaky.
	Retry bool
	// Fresh runs every check, each in a new workspace and after the whole set-up.
	Fresh    bool
	Tolerate []check.Tolerance
}

// Fingerprint identifies all that the result of one of the checks depends on.
// inputs stand for the files that it will find.
func (r CheckRequest) Fingerprint(spec check.Spec, inputs ...string) string {
	return text.Digest(slices.Concat([]string{spec.Dir, spec.Run, spec.Runner, spec.Report}, r.Preparation.Setup, inputs)...)
}

// CheckResult is how checks ended.
type CheckResult struct {
	Report   check.Report
	Warnings []string
}
