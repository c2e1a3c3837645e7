// Package steps is what workflows share: a role that keeps its conversation,
// the review loop, a change on its way to the branch, and verifying.
package steps

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
)

// Desk is what the roles that take turns at one piece of work have in common.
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
}

// Decision is a question and the user's answer.
type Decision struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
}

// Member is a role at a desk. It keeps its conversation from turn to turn.
type Member[R role.Result] struct {
	role         role.Role[R]
	desk         *Desk
	conversation engine.Conversation
}

// Seat returns a member with a new conversation.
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

// maxQuestionRounds bounds how often a role may come back with questions.
const maxQuestionRounds = 3

// Consult has the member take a turn, and more after the user has answered its
// questions. It fills in what the desk and the member know.
func (m *Member[R]) Consult(s *engine.Scope, in engine.Input[R]) engine.Reply[R] {
	request, start := in.Prompt, in.Commit
	in.Workspace, in.Task, in.Attempt = m.desk.Workspace, m.desk.Task, m.desk.Attempt
	var declared []role.ExtraFile
	for round := 0; ; round++ {
		in.Conversation, in.MayAsk = m.conversation, round < maxQuestionRounds
		in.Prompt = request + "\n\n" + requests.Render("desk", deskView{m.desk, in.MayAsk})
		reply := engine.Turn(s, m.role, in)
		if reply.Skipped {
			reply.Commit = start
			return reply
		}
		m.conversation = reply.Conversation
		declared = append(declared, reply.Declared...)
		questions := reply.Result.Common().Questions
		if len(questions) == 0 || !in.MayAsk {
			reply.Declared = declared
			return reply
		}
		m.ask(s, questions)
		in.Commit, in.Writes.Also = reply.Commit, slices.Concat(in.Writes.Also, pathsOf(reply.Declared))
	}
}

type deskView struct {
	*Desk
	MayAsk bool
}

// File writes a report of the member's, and returns its path.
func (m *Member[R]) File(s *engine.Scope, report string) string {
	return s.Report(path.Join(m.desk.Folder, m.role.Name, m.role.Report), report)
}

// leaveItToYou is the answer under --yes to a question that has no options.
const leaveItToYou = "Use your own judgement"

func (m *Member[R]) ask(s *engine.Scope, questions []role.Question) {
	who := "The " + m.role.Name
	asked := make([]engine.Question, len(questions))
	for i, q := range questions {
		ask := journal.Question{Kind: journal.FromAgent, Options: q.Options, Default: leaveItToYou}
		if len(q.Options) > 0 {
			ask.Default = q.Options[0]
		}
		of := ""
		if task := m.desk.Task; task != nil {
			ask.Task, of = task.ID, " of task "+task.ID
		}
		ask.Text = strings.TrimSpace(fmt.Sprintf("%s%s asks: %s\n%s", who, of, q.Text, q.Background))
		asked[i] = engine.Question{Question: ask}
	}
	for i, answer := range s.AskAll(asked) {
		m.desk.Decisions = append(m.desk.Decisions, Decision{questions[i].Text, strings.TrimSpace(answer.Option + " " + answer.Text)})
	}
}

func pathsOf(files []role.ExtraFile) (paths []string) {
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return paths
}
