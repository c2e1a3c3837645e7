package engine

import (
	"fmt"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
)

// What becomes of a turn whose agent has failed for good.

// askAfterFailure returns the user's retry or skip.
func (s *Scope) askAfterFailure(r role.Spec, task *Task, failure *agent.Failure, mayRetry bool) Answer {
	who, taskID := Who(r.Name, task)
	q := journal.Question{Kind: journal.AgentFailure, Task: taskID, Options: []string{Retry, Skip, Abort}}
	skip := "skip goes on without this turn; "
	switch {
	case r.Essential && task != nil:
		skip = "skip leaves the task out; "
	case r.Essential:
		q.Options, skip = []string{Retry, Abort}, ""
	}
	retry := "retry goes on from where it stopped; "
	if !mayRetry && skip != "" {
		q.Options, retry = q.Options[1:], ""
	}
	q.Text = fmt.Sprintf("%s failed (%s): %s\nSee `tewake logs %d %s`. %s%sabort stops the run.\nIf the cause is in tewake.yaml, mend it and resume with --reload.",
		who, failure.Kind, text.Line(failure.Message, 600), s.x.Run.Number, s.key, retry, skip)
	return s.Decide(Question{Question: q}, "aborted after the "+r.Name+" failed")
}

// skipAfterFailure returns the reply of a turn that the user does without. last is
// the conversation of its last request, which ended in resp.
func skipAfterFailure[R role.Result](s *Scope, r role.Spec, in Input[R], last Conversation, resp response) Reply[R] {
	if !r.Essential {
		s.Remark("%s was skipped after it failed", s.key)
	}
	if resp.Commit != "" && resp.Commit != in.Commit {
		s.Say(journal.Warn, "its unfinished edits are kept at %s", git.Short(resp.Commit))
	}
	for _, later := range []Conversation{last, resp.Progress.Conversation} {
		if later.ID == in.Conversation.ID { // or the next turn would count the failed ones again
			in.Conversation.Total = later.Total
		}
	}
	return Reply[R]{Commit: in.Commit, Conversation: in.Conversation, Skipped: true}
}
