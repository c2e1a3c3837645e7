package steps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
)

// maxQuestionRounds bounds how often a role may come back with questions.
const maxQuestionRounds = 3

// Call is one member's turn among others.
type Call struct {
	Desk *Desk // that no other call of the round has
	// Take has the member take its turn. If that ends in questions it is called
	// again once they are answered, and only its last call counts.
	Take func(*engine.Scope)
}

// Together takes the calls at once, in scopes with that name. Their questions
// are put to the user together, and every desk of the team gets every answer.
func Together(s *engine.Scope, name string, team []*Desk, calls ...Call) {
	for round := 0; len(calls) > 0; round++ {
		branches := make([]engine.Branch, len(calls))
		for i, c := range calls {
			c.Desk.gathering = &gathering{mayAsk: round < maxQuestionRounds}
			branches[i] = engine.Branch{Name: name, Run: c.Take}
		}
		engine.All(s, branches...)

		var questions []asked
		calls = slices.DeleteFunc(slices.Clone(calls), func(c Call) bool {
			own := c.Desk.gathering.questions
			c.Desk.gathering, questions = nil, append(questions, own...)
			return len(own) == 0
		})
		decisions := ask(s, questions)
		for _, desk := range team {
			desk.Decisions = append(desk.Decisions, decisions...)
		}
	}
}

// gathering keeps a desk's questions for Together to ask.
type gathering struct {
	mayAsk    bool
	questions []asked
}

// provisional reports whether the desk's last turn will be taken again.
func (d *Desk) provisional() bool { return d.gathering != nil && len(d.gathering.questions) > 0 }

// asked is a question with who asks it.
type asked struct {
	role.Question
	role string
	task *engine.Task
}

// leaveItToYou is the answer under --yes to a question that has no options.
const leaveItToYou = "Use your own judgement"

func ask(s *engine.Scope, questions []asked) (decisions []Decision) {
	if len(questions) == 0 {
		return nil
	}
	all := make([]engine.Question, len(questions))
	for i, q := range questions {
		who, taskID := engine.Who(q.role, q.task)
		put := journal.Question{Kind: journal.FromAgent, Task: taskID, Options: q.Options, Default: leaveItToYou}
		if len(q.Options) > 0 {
			put.Default = q.Options[0]
		}
		put.Text = strings.TrimSpace(fmt.Sprintf("%s asks: %s\n%s", who, q.Text, q.Background))
		all[i] = engine.Question{Question: put}
	}
	for i, answer := range s.AskAll(all) {
		decisions = append(decisions, Decision{
			Question: questions[i].Text, Answer: strings.TrimSpace(answer.Option + " " + answer.Text), Assumed: answer.Channel == journal.ByYes,
		})
	}
	return decisions
}
