package terminal

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/status"
)

func at(second int) time.Time { return time.Date(2027, 1, 4, 9, 0, second, 0, time.UTC) }

func usage(turns int, usd float64) status.Usage {
	return status.Usage{Turns: turns, CostUSD: &usd, InputTokens: new(int64(61_000)), CachedTokens: new(int64(240_000)), OutputTokens: new(int64(9_000))}
}

// sketch builds a Detail. Every text from outside ends in its taint.
type sketch struct {
	status.Detail
	taint string
}

func newSketch(workflow, title, taint string) *sketch {
	s := &sketch{taint: taint}
	s.Run = status.Run{ID: "0007-sign-in", Number: 7, Workflow: workflow, Title: title + taint, Created: at(0), State: journal.Running, Live: true, Usage: usage(9, 1.84)}
	s.Budget = status.Budget{USD: 20, Turns: 300}
	return s
}

func (s *sketch) task(wave int, id, title string, state journal.TaskState, after ...string) {
	if wave > len(s.Waves) {
		s.Waves = append(s.Waves, nil)
	}
	t := status.Task{ID: id, Title: title + s.taint, State: state, BlockedBy: after}
	s.Branch, s.Tasks, s.Waves[wave-1] = new("tewake/0007-sign-in"), append(s.Tasks, t), append(s.Waves[wave-1], status.Work{Task: t})
}

// step adds one to the latest task, if there is any. Its words are what it is doing, or its summary.
func (s *sketch) step(name string, attempt, from, to int, outcome status.Outcome, words string) *status.Step {
	step := status.Step{Key: fmt.Sprint(name, "/", len(s.Steps)), Kind: journal.CheckStep, Name: name, Attempt: attempt, Started: at(from), Outcome: outcome}
	if name != "checks" && name != "merge queue" {
		step.Kind, step.Agent = journal.TurnStep, "scripted"
	}
	if words += s.taint; outcome == status.Underway {
		step.Doing = words
	} else if step.Summary, step.Finished = words, at(to); step.Agent != "" {
		step.CostUSD, step.Tokens = new(0.21), 34_000
	}
	if n := len(s.Waves); n > 0 {
		w := &s.Waves[n-1][len(s.Waves[n-1])-1]
		if len(w.Steps) == 0 {
			w.Started = step.Started
		}
		step.Task, w.Steps, w.Finished, w.Attempt = w.ID, append(w.Steps, len(s.Steps)), step.Finished, max(w.Attempt, attempt)
		w.Usage = usage(len(w.Steps), 0.21*float64(len(w.Steps)))
	}
	s.Steps = append(s.Steps, step)
	s.Events = append(s.Events, journal.Event{At: at(from), Subject: step.Key + s.taint, Text: words})
	return &s.Steps[len(s.Steps)-1]
}

func (s *sketch) ask(q status.Question) *sketch {
	q.ID, q.Text = fmt.Sprint("q", len(s.Questions)+1), q.Text+s.taint
	s.Questions = append(s.Questions, q)
	return s
}

func building(taint string) *sketch {
	s := newSketch("run", "Let people sign in with a passkey", taint)
	s.step("planner", 0, 2, 48, status.Passed, "Five tasks in three waves.")
	s.task(1, "1", "Store credentials", journal.TaskDone)
	s.step("implementer", 1, 50, 131, status.Passed, "Added the table.")
	s.step("merge queue", 0, 131, 140, status.Passed, "landed")
	s.task(1, "2", "認証器の登録画面を追加し、エラーの文言を日本語にする", journal.TaskRunning)
	s.step("implementer", 1, 50, 170, status.Passed, "登録画面を追加しました。").To = "c2"
	s.step("checks", 0, 170, 182, status.Passed, "test passed")
	s.step("code-reviewer", 1, 182, 214, status.SentBack, "A challenge can be used twice.").Findings = []role.Finding{
		{ID: "F1", Severity: role.High, File: "auth/register.go" + taint, Line: 41, Text: "The challenge stays in the session after it is used." + taint, Remedy: "Delete it before verifying." + taint},
	}
	s.step("implementer", 2, 214, 0, status.Underway, "Edit auth/register.go").Worker = "mini-2" + taint
	s.task(2, "3", "Verify an assertion", journal.TaskRunning, "1")
	s.step("implementer", 1, 141, 0, status.Underway, "Bash go test ./auth/...")
	s.task(3, "4", "Offer passkeys on the sign-in page", journal.TaskPending, "2", "3"+taint)
	s.task(3, "5", "Document recovery", journal.TaskPending, "3")
	return s
}

func planning(taint string) *sketch {
	s := newSketch("plan", "パスキーでサインインできるようにする", taint)
	s.step("explorer", 0, 1, 40, status.Passed, "Sessions live in auth/.")
	s.step("analyzer", 0, 40, 95, status.Passed, "二つの案を比べました。登録を先に作る案を勧めます。")
	s.step("critic", 0, 95, 120, status.SentBack, "Recovery is missing.")
	s.step("plan-writer", 0, 120, 0, status.Underway, "Read auth/session.go")
	return s
}

func approval(taint string) status.Question {
	return status.Question{
		Kind: journal.Approval, File: "docs/plan.md" + taint, Options: []string{"approve", "revise", "reject"}, Default: new("approve"),
		Text: "Build this plan?\n\n" + strings.Repeat("- 認証器の登録画面を追加する。既存のセッションは変えず、パスワードでのサインインも当面は残しておく。\n", 12) + "The end.",
	}
}

func agentQuestion(taint string) status.Question {
	return status.Question{Kind: journal.FromAgent, Task: "3", Text: "How long may a challenge live?", Options: []string{
		"Five minutes, as the specification suggests" + taint, "As long as the session, which is simpler but lets an old challenge be answered much later",
	}}
}

func crowded() *sketch {
	s := newSketch("run", "Move every handler to the new router", "")
	for i := range 500 {
		id, title := fmt.Sprint(i+1), fmt.Sprint("Move handler ", i+1)
		switch {
		case i < 247:
			s.task(i/50+1, id, title, journal.TaskDone)
			s.step("implementer", 1, 1, 90, status.Passed, "Moved.")
		case i < 250:
			s.task(i/50+1, id, title, journal.TaskRunning)
			s.step("implementer", 1, 200, 0, status.Underway, "Edit routes.go")
		default:
			s.task(i/50+1, id, title, journal.TaskPending, fmt.Sprint(i-49))
		}
	}
	s.Usage = usage(250, 20.4)
	return s
}

// scripted is a Project with fixed texts, which notes what it is sent.
type scripted struct {
	taint string
	lines int // more of a transcript
	sent  []string
	dead  bool
}

func (*scripted) Root() string { return "/project" }

func (p *scripted) Transcripts(_ context.Context, _ string, q app.LogQuery, show func(step, line string)) error {
	show("elsewhere/"+q.Step, "of another step")
	for _, line := range []string{"> Mend the finding F1.", "Read auth/register.go", "チャレンジを検証の前に削除します。" + strings.Repeat("同じ値は二度と使えません。", 5), "Edit auth/register.go"} {
		show(q.Step, line+p.taint)
	}
	for i := range p.lines {
		show(q.Step, fmt.Sprint("line ", i+1))
	}
	return nil
}

func (p *scripted) StepReport(string, string) (string, error) {
	return "## What I ran\n\n```\ngo test ./auth\n```\nEverything else is in order." + p.taint, nil
}

func (p *scripted) StepDiff(_ context.Context, w io.Writer, _ status.Step) error {
	_, err := io.WriteString(w, "diff --git a/r.go b/r.go\n--- a/r.go\n+++ b/r.go\n@@ -1,3 +1,3 @@\n func title() string {\n-\treturn \"Register\"\n+\treturn \"登録\""+p.taint+"\n }\n")
	return err
}

func (p *scripted) Answer(_, id string, r app.Reply, channel journal.Channel) (status.Run, error) {
	reply := r.Words
	if r.Option != "" {
		reply = "[" + r.Option + "]" + reply
	}
	if strings.TrimSpace(reply) == "" {
		return status.Run{}, fault.New("the answer is empty%s", p.taint).Remedy("Give an option.")
	}
	p.sent = append(p.sent, fmt.Sprint(id, " ", channel, " ", reply))
	return status.Run{Live: !p.dead}, nil
}

func (p *scripted) Feedback(run, words string, channel journal.Channel) (status.Run, error) {
	return p.Answer(run, "feedback", app.Reply{Words: words}, channel)
}

func (*scripted) GoOn(s status.Run, resume func() error) error {
	if s.Live {
		return nil
	}
	return resume()
}

// session drives a model as bubbletea would, but each command to its end.
type session struct {
	*model
	project *scripted
	quit    bool
}

func open(t *testing.T, s *sketch, width, height int) *session {
	project := &scripted{taint: s.taint}
	resume := func() error { project.sent = append(project.sent, "resumed"); return nil }
	v := View{Project: project, Resume: resume, Ended: make(chan struct{})}
	u := &session{model: newModel(t.Context(), v, s.Detail, func() time.Time { return at(262) }), project: project}
	u.tell(tea.WindowSizeMsg{Width: width, Height: height})
	return u
}

func (u *session) tell(msg tea.Msg) {
	for {
		_, cmd := u.Update(msg)
		if u.View(); cmd == nil {
			return
		}
		if msg = cmd(); msg == (tea.QuitMsg{}) {
			u.quit = true
			return
		}
	}
}

var namedKeys = map[string]tea.KeyPressMsg{
	"enter": {Code: tea.KeyEnter}, "esc": {Code: tea.KeyEscape}, "tab": {Code: tea.KeyTab}, "backspace": {Code: tea.KeyBackspace},
	"up": {Code: tea.KeyUp}, "down": {Code: tea.KeyDown}, "left": {Code: tea.KeyLeft}, "right": {Code: tea.KeyRight},
	"^N": {Code: 'n', Mod: tea.ModCtrl},
}

// keys presses each named key, and types each other word.
func (u *session) keys(words string) *session {
	for word := range strings.FieldsSeq(words) {
		if key, named := namedKeys[word]; named {
			u.tell(key)
			continue
		}
		for _, r := range word {
			u.tell(tea.KeyPressMsg{Code: r, Text: string(r)})
		}
	}
	return u
}

func (u *session) screen() string {
	return regexp.MustCompile(`(?m) +$`).ReplaceAllString(ansi.Strip(u.View().Content), "")
}
