// Package agent is the interface to the programs that play roles. Each
// program has an adapter in a package below this one.
package agent

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/sandbox"
)

// Agent is a program that can take a turn. It is safe for concurrent use.
type Agent interface {
	// Info describes the agent without starting it.
	Info() Info
	// Run takes one turn in one process, and returns once that process and
	// all that it started have ended. The error is a *Failure, ctx's error,
	// or a fault of this machine such as a full disk. The response's usage
	// and conversation hold even then.
	Run(ctx context.Context, req Request) (Response, error)
	// Describe turns one line of a transcript into text for a person: what the
	// agent said, which tools it called, what went wrong. It returns nil for
	// noise, and a line that is not an event as it is. The text is the
	// agent's: it may span lines and hold control characters.
	Describe(line []byte) []string
}

// Info is what must be known of an agent before any token is spent.
type Info struct {
	Program string // must be found, on PATH unless it has a slash
	Install string // the command that installs it, if known
	Login   string // the command that logs in, if known
	// Tested is the version that the conformance suite ran, as --version prints it.
	Tested string
	Models map[role.Tier]string // defaults; none means the program's own
	NoCost bool                 // it never reports dollars
	// MaxSystem bounds a role's instructions, in bytes. Zero is no bound.
	MaxSystem int
	// Chat returns the command line that opens a conversation in the agent's own
	// interactive interface, to be run in the workspace where the conversation
	// began. It is nil for an agent that has none.
	Chat func(conversation string) []string
	// Needs returns what the sandbox must allow it under that environment. It is nil
	// for a program that tewake does not know.
	Needs func(env []string) Needs
}

// Request is one turn.
type Request struct {
	Run, Step, Role string
	Task            *Task // nil unless the turn is about one task
	Attempt         int   // from 1; 0 for work that has no attempts, such as planning

	Access role.Access
	Writes []string // globs; empty for a role that only reads
	Tools  []string // what the user adds to the role, in the agent's own names
	Tier   role.Tier
	Model  string // empty means the agent's default
	// Abilities are offered where the agent has them, within Access.
	Abilities []role.Ability

	System string          // the role's instructions, the same for every turn
	Prompt string          // this turn's request
	Schema json.RawMessage // of the result

	Dir     string // the workspace
	Inputs  string // a folder beside it, which the agent must be able to read
	Scratch string // an empty private folder for the adapter's own files
	Private string // a folder beside it, in which tools install and build for this workspace
	// Checkout is the user's own. An adapter whose agent has a sandbox keeps it
	// out of the writable folders.
	Checkout string
	// MainCheckout is set if Checkout is a linked worktree. Agents file a project's
	// trust and private settings under that path.
	MainCheckout string

	// Conversation is the one to continue; the zero value starts a new one.
	Conversation Conversation

	// Submit starts serving the submit tool for this turn. An agent that
	// returns its result another way does not call it.
	Submit func() (Endpoint, error)

	// Args are further arguments of the user's for the program.
	Args []string

	// Sandbox confines the agent's processes. Where it does, the agent needs none of its own.
	Sandbox sandbox.Policy

	Procs *proc.Owner
	Env   []string // the whole environment, before the adapter's additions
	// Timeout bounds the turn, and Idle the time without output. Zero is no bound.
	Timeout, Idle time.Duration

	// Transcript receives all that the process prints, in whole lines.
	Transcript io.Writer
	// Began is called as soon as the conversation can be continued, so that
	// an interrupted turn goes on in it.
	Began func(Conversation)
}

// Checkouts returns the paths by which the user's own settings may know the
// project, the more specific first.
func (r Request) Checkouts() []string {
	return slices.DeleteFunc([]string{r.Checkout, r.MainCheckout}, func(dir string) bool { return dir == "" })
}

// Task names the task that a turn is about.
type Task struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

// The names under which an agent knows the submit tool.
const (
	SubmitServer = "tewake"
	SubmitTool   = "submit"
)

// Endpoint is an MCP server over HTTP whose one tool is submit.
type Endpoint struct {
	URL   string
	Token string // sent as a bearer token
	// Reached, unless nil, becomes true with the first request that bears Token.
	Reached *atomic.Bool
}

// Response is what an agent's process gave. A result that went through the
// submit tool is not part of it.
type Response struct {
	// Final is the last message, or a command agent's result. It counts as
	// the result if nothing was submitted and it fits the schema.
	Final        string
	Conversation Conversation
	Usage        Usage    // of this turn alone
	Denied       []string // tool calls that the agent's own rules or the role's access refused
	Warnings     []string // what the role was given and could not have, with the remedy
}

// Conversation is an agent's own memory across turns.
type Conversation struct {
	ID string `json:"id,omitempty"`
	// Total is the usage so far, kept for agents that report running totals.
	Total Usage `json:"total,omitzero"`
}

// Usage is what turns consumed. A nil part was not reported.
type Usage struct {
	Tokens  *Tokens  `json:"tokens,omitempty"`
	CostUSD *float64 `json:"cost_usd,omitempty"`
	// Subscription says that a flat fee paid for it, so CostUSD is what the API would have cost.
	Subscription bool `json:"subscription,omitempty"`
}

// Tokens counts tokens. The three parts do not overlap.
type Tokens struct {
	Input  int64 `json:"input"`  // not read from a cache
	Cached int64 `json:"cached"` // read from a cache
	Output int64 `json:"output"`
}

// Since returns how far a running total has risen above an earlier one, which may be nil.
func (t Tokens) Since(earlier *Tokens) *Tokens {
	if earlier == nil {
		return &t
	}
	return &Tokens{Input: max(t.Input-earlier.Input, 0), Cached: max(t.Cached-earlier.Cached, 0), Output: max(t.Output-earlier.Output, 0)}
}
