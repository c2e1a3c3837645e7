package plan

import (
	"errors"
	"slices"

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
	t.document = t.render(latest) // with whatever the user has decided since the last draft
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
	problems := t.project.groundSteps(d.asWritten())
	problems = append(problems, t.project.confirmMentions(d.Structure+"\n"+d.Dependencies+"\n"+d.Conventions, d.asWritten())...)
	if len(problems) == 0 {
		_, problems = t.project.ground("plan.md", t.render(d))
	}
	return errors.Join(problems...)
}
