package terminal

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"

	tea "charm.land/bubbletea/v2"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
)

// sent is what came of a form.
type sent struct{ refused, notResumed error }

func (m *model) send() tea.Cmd {
	f, v, run := m.form, m.view, m.run.ID
	f.sending = true
	question, reply := f.question.ID, app.Reply{Words: f.field.String()}
	if f.choice >= 0 {
		reply.Option = f.question.Options[f.choice]
	}
	return func() tea.Msg {
		var s status.Run
		var err error
		if question == "" {
			s, err = v.Project.Feedback(run, reply.Words, journal.ByTerminal)
		} else {
			s, err = v.Project.Answer(run, question, reply, journal.ByTerminal)
		}
		if err != nil {
			return sent{refused: err}
		}
		return sent{notResumed: v.Project.GoOn(s, v.Resume)}
	}
}

// settle closes the form, unless its words were refused: those stay to be mended.
func (m *model) settle(result sent) {
	if m.form.sending = false; result.refused != nil {
		m.complain(result.refused)
		return
	}
	m.form, m.notice = nil, []span{good.of("Recorded.")}
	if result.notResumed != nil {
		m.notice = []span{bad.of("Recorded, but the run could not go on: " + fault.Explain(result.notResumed))}
	}
}

// warnIfAnswered warns of a question that was settled while its form was open. The
// form stays, since the keys that follow are still meant for it.
func (m *model) warnIfAnswered() {
	if f := m.form; f != nil && f.question.ID != "" && !f.sending && m.indexOf(f.question) < 0 {
		m.notice = []span{warn.of("This question is no longer open. Esc goes back.")}
	}
}

// edited says that the editor has given the terminal back.
type edited struct{ err error }

// edit opens a file of the project in the user's editor. As for git, the setting
// is a line of shell; the path is an argument of that line, and no part of it.
func edit(root, file string) tea.Cmd {
	if !filepath.IsAbs(file) {
		file = filepath.Join(root, file)
	}
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	return tea.ExecProcess(exec.Command("sh", "-c", editor+` "$@"`, "sh", file), func(err error) tea.Msg {
		if err != nil {
			err = fault.New("the editor %q failed: %v", editor, err).Remedy("Set VISUAL or EDITOR to one that is installed.")
		}
		return edited{err}
	})
}
