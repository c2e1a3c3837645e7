// Package steps is what workflows share: a role that keeps its conversation,
// the review loop, a change on its way to the branch, and verifying.
package steps

import (
	"path"
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/role"
)

// Desk is what the roles that take turns at one piece of work have in common.
// A standing team stores its desks as JSON.
type Desk struct {
	Workspace string
	// Folder is where their reports go, within the run folder.
	Folder string
	// Language is that of their prose; empty means that of the request.
	Language string
	Task     *engine.Task // if the work is a task
	Attempt  int
	// Decisions is what the user has settled. Every turn is told.
	Decisions []Decision

	// Inbox goes out with the next turn, and Outbox gathers the messages of results.
	Inbox  []Letter
	Outbox []role.Message

	Conversations map[string]engine.Conversation // by role
	gathering     *gathering                     // during Together
}

// Letter is a message as its receiver gets it.
type Letter struct{ From, Text string }

// Decision is a question and the user's answer.
type Decision struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
	// Assumed says that the answer is the question's default, taken under --yes.
	Assumed bool `json:"assumed,omitempty"`
}

// Member is a role at a desk. Members of one name share a conversation there,
// whatever their result types.
type Member[R role.Result] struct {
	role role.Role[R]
	desk *Desk
}

// Seat returns the member that plays r at desk.
func Seat[R role.Result](desk *Desk, r role.Role[R]) *Member[R] {
	return &Member[R]{role: r, desk: desk}
}

// Turn is Consult, and files the result's report.
func (m *Member[R]) Turn(s *engine.Scope, in engine.Input[R]) engine.Reply[R] {
	reply := m.Consult(s, in)
	if !reply.Skipped {
		m.File(s, Document(m.role.Name, reply.Result.Common()))
	}
	return reply
}

// Consult has the member take a turn, and more after the user has answered its
// questions. It fills in what the desk and the member know.
func (m *Member[R]) Consult(s *engine.Scope, in engine.Input[R]) engine.Reply[R] {
	desk, request, start := m.desk, in.Prompt, in.Commit
	in.Workspace, in.Task, in.Attempt = desk.Workspace, desk.Task, desk.Attempt
	if desk.Conversations == nil {
		desk.Conversations = map[string]engine.Conversation{}
	}
	var declared []role.ExtraFile
	var lost []engine.Loss
	for round := 0; ; round++ {
		in.Conversation, in.MayAsk = desk.Conversations[m.role.Name], round < maxQuestionRounds
		if desk.gathering != nil {
			in.MayAsk = desk.gathering.mayAsk
		}
		in.Prompt = request + "\n\n" + requests.Render("desk", deskView{desk, in.MayAsk})
		reply := engine.Turn(s, m.role, in)
		if reply.Skipped {
			reply.Commit = start
			return reply
		}
		desk.Conversations[m.role.Name] = reply.Conversation
		lost = append(lost, reply.Lost...)
		if declared = append(declared, reply.Declared...); m.role.Talks {
			desk.Inbox, desk.Outbox = nil, append(desk.Outbox, reply.Result.Common().Messages...)
		}
		var questions []asked
		for _, q := range reply.Result.Common().Questions {
			if in.MayAsk {
				questions = append(questions, asked{q, m.role.Name, desk.Task})
			}
		}
		if desk.gathering != nil {
			desk.gathering.questions, questions = questions, nil
		}
		if len(questions) == 0 {
			reply.Declared, reply.Lost = declared, lost
			return reply
		}
		desk.Decisions = append(desk.Decisions, ask(s, questions)...)
		in.Commit, in.Writes.Also = reply.Commit, slices.Concat(in.Writes.Also, pathsOf(reply.Declared))
	}
}

type deskView struct {
	*Desk
	MayAsk bool
}

// File writes a report of the member's, and returns its path. A turn that will
// be taken again has none.
func (m *Member[R]) File(s *engine.Scope, report string) string {
	if m.desk.provisional() {
		return ""
	}
	return s.Report(path.Join(m.desk.Folder, m.role.Name, m.role.Report), report)
}

func pathsOf(files []role.ExtraFile) (paths []string) {
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return paths
}
