package plan

import (
	"errors"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// write has the plan written and, unless the writer works alone, reviewed by
// the other four.
func (t *team) write() {
	var latest draft
	present := func() position {
		latest = t.draft()
		return position{latest.Summary, latest.Answers}
	}
	if t.convened {
		t.argue(debate{name: "review", author: t.writer, critics: slices.Concat(t.experts, []*member{t.architect}), present: present, allAtOnce: true})
	} else {
		present()
	}
	// With whatever the user has decided since the last draft. It is stored, since
	// answers hold for its exact words, whatever language or layout a resume has.
	t.document = engine.Do(t.s, "document", func(*engine.Scope) string { return t.render(latest) })
}

func (t *team) draft() (d draft) {
	b, papers := t.brief(t.writer), t.papers()
	b.Revising = t.document != ""
	t.together("draft", []*member{t.writer}, func(s *engine.Scope, m *member) {
		d = steps.Seat(m.desk, playing[draft](m.spec, "")).Consult(s, engine.Input[draft]{
			Prompt: prompts.Render("write", b), Files: papers, Commit: s.Base(), Accept: t.soundDraft,
		}).Result
	})
	t.document, t.tasks = t.render(d), d.tasks()
	t.s.Report(planWriter.Name+"/draft-N.md", t.document)
	return d
}

// soundDraft grounds a draft as it will be read back from its file, which is how
// a plan that the user has edited is grounded too.
func (t *team) soundDraft(d draft) error {
	tasks := d.asWritten()
	prose := []string{d.Structure, d.Dependencies, d.Conventions, d.Tests}
	for _, task := range tasks {
		prose = append(prose, task.Description, task.DoneWhen)
	}
	problems := slices.Concat(t.project.groundSteps(tasks), t.project.locateSteps(tasks), t.project.confirmMentions(strings.Join(prose, "\n"), tasks))
	if len(problems) == 0 {
		_, problems = t.project.ground("plan.md", t.render(d))
	}
	return errors.Join(append(problems, steps.Covers(tasks, t.implements))...)
}
