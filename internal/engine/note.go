package engine

import (
	"fmt"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/text"
)

// What a workflow tells people. Each is a step, so a resumed run does not say
// it again.

// Say adds a line to the run's progress.
func (s *Scope) Say(level journal.Level, format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	s.note("say", line, func(*pending) { s.x.show(s.key, level, line) })
}

// Remark is Say for what the user must not miss. It stays in the run's status.
func (s *Scope) Remark(format string, args ...any) { s.Say(journal.Remark, format, args...) }

// Folder returns the run folder's path from the project's root.
func (s *Scope) Folder() string { return s.x.folder.shown("") }

// Report writes a file in the run folder, and returns its path from the
// project's root. An N before the extension stands for the next free number.
func (s *Scope) Report(name, content string) string {
	return step(s, s.noteID("report", name), func(p *pending) string {
		file, err := s.x.folder.add(name, strings.TrimRight(s.x.Masker.String(content), "\n")+"\n")
		s.must(err)
		p.with = append(p.with, file)
		return s.x.folder.shown(file.Path)
	})
}

// SetTasks gives the run its tasks, in place of any earlier ones.
func (s *Scope) SetTasks(tasks []planfile.Task) {
	s.note("tasks", planfile.Digest(tasks), func(p *pending) { p.with = append(p.with, journal.Plan(tasks)) })
	s.x.folder.tasksChanged.Store(true)
}

// TaskStates returns how each task stands now.
func (s *Scope) TaskStates() map[string]journal.TaskState {
	return step(s, journal.Step{Key: s.stepKey("states"), Kind: journal.GitStep}, func(*pending) map[string]journal.TaskState {
		s.must(s.x.Run.Write())
		_, states, err := status.Tasks(s.x.Run)
		s.must(err)
		return states
	})
}

// Mark sets the state of a task.
func (s *Scope) Mark(task string, state journal.TaskState) {
	s.note("mark", task+" "+string(state), func(p *pending) { p.with = append(p.with, journal.Mark{Task: task, State: state}) })
	s.x.folder.tasksChanged.Store(true)
}

// MarkBranch records report as all the checks on the head of the run's branch.
func (s *Scope) MarkBranch(report check.Report) {
	s.note("checks", report.String(), func(p *pending) { p.with = append(p.with, journal.BranchChecks{Report: report}) })
}

// noteID counts notes by what they are about, so that one which a later release
// adds or rewords leaves the others their keys.
func (s *Scope) noteID(kind, about string) journal.Step {
	return journal.Step{Key: s.stepKey(kind + "-" + text.Digest(about)[:12]), Kind: journal.NoteStep}
}

func (s *Scope) note(kind, about string, do func(*pending)) {
	step(s, s.noteID(kind, about), func(p *pending) struct{} {
		do(p)
		return struct{}{}
	})
}

// show adds an event that a step has just caused.
func (x *execution) show(subject string, level journal.Level, line string) {
	x.showing.Lock()
	defer x.showing.Unlock()
	event := journal.Event{At: time.Now(), Subject: subject, Level: level, Text: x.Masker.String(line)}
	x.Run.Add(event)
	x.Progress(event)
}

func (x *execution) warn(subject string, warnings []string) {
	for _, w := range warnings {
		x.show(subject, journal.Warn, w)
	}
}
