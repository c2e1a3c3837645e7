package plan

import (
	"cmp"
	"path/filepath"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// approved publishes the plan and asks the user. What they approve is the file
// as it is then, grounded again. It reports false if they want it revised.
func (t *team) approved() bool {
	s := t.s
	t.publish()
	var problems []string
	for {
		answer := t.askForApproval(problems)
		if answer.Option == engine.Reject {
			s.Cancel("the plan was rejected")
		}
		file := s.Import(t.published)
		if answer.Text != "" && answer.Option == engine.Revise {
			t.decide(prompts.Render("revision-"+t.language, nil), answer.Text)
		}
		if answer.Option == engine.Revise && (file.Problem == "" || file.Missing) {
			t.document = cmp.Or(file.Text, t.document) // the team starts from the user's edits
			return false
		}
		if problems = t.adopt(file); len(problems) == 0 {
			if answer.Text != "" {
				t.document += "\n" + prompts.Render("comment-"+t.language, answer.Text) + "\n"
			}
			return true
		}
	}
}

func (t *team) publish() {
	s := t.s
	t.published = s.Publish(Published, t.out, t.document)
	s.SetTasks(t.tasks)
	s.Report(DiscussionFile, t.discussion())
	s.Publish("discussion", filepath.Join(filepath.Dir(t.out), DiscussionFile), t.discussion())
}

// adopt makes the file the plan, or returns why it cannot be.
func (t *team) adopt(file engine.Imported) (problems []string) {
	switch {
	case file.Missing:
		t.publish()
		return []string{"it had been deleted, and has been written again"}
	case file.Problem != "":
		return []string{file.Problem}
	case file.Text == t.document:
		return nil
	}
	tasks, wrong := t.project.ground(t.published, file.Text)
	if err := steps.Covers(tasks, t.implements); err != nil && len(wrong) == 0 {
		wrong = []error{err}
	}
	for _, err := range wrong {
		problems = append(problems, err.Error())
	}
	if len(problems) == 0 {
		t.document, t.tasks = file.Text, tasks
		t.s.Say(journal.Info, "your edits to %s are part of the plan", t.published)
	}
	return problems
}

func (t *team) askForApproval(problems []string) engine.Answer {
	q := steps.Approval(prompts.Render("approve", struct {
		Path     string
		Tasks    []planfile.Task
		Problems []string
	}{t.published, t.tasks, problems}), len(problems) == 0)
	q.File = t.published
	return t.s.Ask(engine.Question{Question: q, About: text.Digest(t.document)})
}
