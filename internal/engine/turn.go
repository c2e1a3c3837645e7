package engine

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/turn"
)

// maxFollowUps bounds the requests to mend a result.
const maxFollowUps = 3

// The parts of an Input.
type (
	Task         = agent.Task
	File         = turn.File
	Range        = turn.Range
	Conversation = turn.Conversation
)

// Input is a request to a role.
type Input[R role.Result] struct {
	// Prompt must be enough for an agent that remembers nothing: a conversation
	// may be lost at any time.
	Prompt string
	Files  []File
	Commit string
	// Workspace names the checkout to work in, which is kept until Release. Turns
	// that name the same one must not overlap.
	Workspace    string
	Conversation Conversation

	Task    *Task // if the turn is about one
	Attempt int

	Writes Writes // of a role with write access
	// Accept finds what is wrong with a result in this context. The error's text
	// goes back to the model.
	Accept func(R) error
	// Inspect is Accept for a result together with the commit that came with it.
	Inspect func(result R, commit string) error
	// Retries, if set, bounds how often the user may have a failed agent try again.
	Retries int
	// MayAsk lets a result that has questions pass as it is, since the role will
	// be asked again.
	MayAsk bool
}

// Reply is a role's answer.
type Reply[R role.Result] struct {
	Result R
	// Commit differs from the input's only within its Writes and Declared.
	Commit       string
	Declared     []role.ExtraFile
	Conversation Conversation
	// Lost is what the role wrote that Commit does not have.
	Lost []Loss
	// Skipped means that the user chose to do without this turn, in the
	// configuration or after its agent failed. There is no Result.
	Skipped bool
}

// Turn has a role work on a commit, and returns a result that is valid and a
// commit that keeps to the role's scope. It follows up on what is not, waits
// out an agent's outages, and asks the user when the agent fails for good.
func Turn[R role.Result](s *Scope, r role.Role[R], in Input[R]) Reply[R] {
	schema, err := r.Schema()
	s.must(err)
	req := turn.Request{
		Step: s.stepKey(r.Name), Role: r.Spec, Schema: schema, Task: in.Task, Attempt: in.Attempt,
		Prompt: in.Prompt, Files: in.Files, Writes: in.Writes.All(), Hints: in.Writes.Hints, Wording: in.Writes.Wording,
		Commit: in.Commit, Holder: in.Workspace, Conversation: in.Conversation,
	}
	s = s.within(req.Step)
	guard := newGuard(s, in.Commit, in.Workspace, in.Writes)
	var losses losses
	judge := func(resp *response) {
		if resp.Invalid = invalid(in, resp); resp.Invalid != "" && (in.Accept != nil || in.Inspect != nil) {
			s.alive() // a read that a signal cut short is no fault of the agent's
		}
		if declarer, ok := any(decode[R](s, req.Step, resp.Result)).(role.Declarer); ok {
			resp.Scope, resp.CanDeclare = guard.judge(resp.Commit, declarer.Declared(), true), true
		} else {
			resp.Scope = guard.judge(resp.Commit, nil, false)
		}
	}

	for followUps, retries := 0, 0; ; followUps++ {
		resp := s.request(req, judge)
		if resp.Skipped {
			return Reply[R]{Commit: in.Commit, Conversation: in.Conversation, Skipped: true}
		}
		req.Step, req.Earlier = s.stepKey("follow-up"), resp.Progress
		if resp.Failure == nil {
			req.Conversation = resp.Conversation
			var outside string
			req.Commit, outside = guard.settle(r.Spec, in.Task, resp, followUps == maxFollowUps)
			ignored := losses.add(resp, followUps == maxFollowUps)
			req.Undecided = losses.undecidedPaths()
			req.FollowUp = strings.TrimSpace(resp.Invalid + "\n\n" + outside + "\n\n" + ignored)
			if req.FollowUp == "" {
				result := decode[R](s, req.Step, resp.Result)
				return Reply[R]{
					Result: result, Commit: req.Commit, Declared: slices.Concat(resp.Scope.Declared, guard.granted),
					Conversation: resp.Conversation, Lost: losses.report(s, r.Spec, in.Task, in.Commit, req.Commit),
				}
			}
			if followUps < maxFollowUps {
				continue
			}
			resp.Failure = &agent.Failure{Kind: agent.Crash, Message: fmt.Sprintf("no valid result after %d follow-ups: %s", maxFollowUps, resp.Invalid)}
		}

		answer := s.askAfterFailure(r.Spec, in.Task, resp.Failure, in.Retries == 0 || retries < in.Retries)
		if answer.Option == Skip {
			return skipAfterFailure(s, r.Spec, in, req.Conversation, resp)
		}
		if answer.Text != "" {
			req.Prompt += "\n\n## From the user\n\n" + answer.Text
		}
		req.FollowUp, followUps, retries = "", -1, retries+1
	}
}

// invalid returns what to tell the agent about the result of resp, if anything.
func invalid[R role.Result](in Input[R], resp *response) string {
	if resp.Result == nil {
		return resp.Invalid
	}
	var result R
	err := json.Unmarshal(resp.Result, &result)
	if err != nil {
		resp.Result = nil
	} else if !in.MayAsk || len(result.Common().Questions) == 0 {
		if err = result.Validate(); err == nil && in.Accept != nil {
			err = in.Accept(result)
		}
		if err == nil && in.Inspect != nil {
			err = in.Inspect(result, resp.Commit)
		}
	}
	resp.summary = result.Common().Summary
	if err != nil {
		return "Your result cannot be used: " + fault.Explain(err) + "\nMend that and give the whole result again."
	}
	return ""
}

// Release frees a workspace that turns named. Conversations that began in it end.
func (s *Scope) Release(workspace string) {
	s.alive()
	s.must(s.x.Executor.Release(workspace))
}
