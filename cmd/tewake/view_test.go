package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/tewake/tewake/internal/scenario"
	"github.com/tewake/tewake/internal/termtest"
)

// sitting is tewake in a real pseudo-terminal.
type sitting struct {
	*scenario.Project
	*termtest.Terminal
	cmd *exec.Cmd
}

func sit(p *scenario.Project, cmd *exec.Cmd) sitting {
	p.T.Helper()
	terminal, err := termtest.Start(cmd, 80, 24)
	p.Check(err)
	p.T.Cleanup(func() { p.Check(terminal.Close()) })
	return sitting{p, terminal, cmd}
}

// press types keys, and waits until the texts are in sight.
func (s sitting) press(keys string, texts ...string) {
	s.T.Helper()
	s.Check(s.Type(keys))
	s.Check(s.Await(texts...))
}

// ends asserts the exit code, what is left on the screen, and that the terminal is as it was.
func (s sitting) ends(want int, texts ...string) {
	s.T.Helper()
	code, err := s.Wait()
	s.Check(err)
	s.Check(s.Await(texts...))
	if s.Check(s.AwaitRestored()); code != want {
		s.T.Fatalf("exit %d, want %d\n%s", code, want, s.Screen())
	}
}

func letGo(p *scenario.Project) { p.Check(os.WriteFile(filepath.Join(p.Work, "go"), nil, 0o666)) }

const altScreen = "\x1b[?1049h"

func TestViewAnswersAQuestion(t *testing.T) {
	t.Parallel()
	p := scenario.Open(t, "testdata/view.txtar")
	s := sit(p, p.Command("tewake", "run", "--plan", "../plan.md", "--confirm"))
	s.press("", "Question q1", "waiting", "a answer")
	s.press("a", "○ approve")
	s.press("\r", "the answer is empty")
	s.press("\t小さく保つ", "● approve", "小さく保つ")
	s.press("\r", "挨拶を追加する", "implementer", "└ scripted")
	s.Check(s.Resize(120, 30))
	s.press("", " ● running", strings.Repeat("─", 100))

	s.press("r", "This step has given no report.")
	letGo(p)
	s.press("", "Greets the user.", "1 of 1 task")
	s.press("d", "+hello")
	s.press("t", "result: Greets the user.")
	s.press("", "  ✓ done  ")
	s.Check(s.cmd.Process.Signal(syscall.SIGTERM)) // the view has outlasted its run, for its reader
	s.ends(0, "0001-", "done", "tewake verify 1")
	if logs := p.Run("tewake", "logs", "1"); !strings.Contains(logs, "answer to q1 (terminal): approve 小さく保つ") {
		t.Errorf("the answer is not in the logs:\n%s", logs)
	}
	if raw := s.Raw(); strings.Contains(raw, "]0;stolen") || strings.Contains(raw, "[?1000h") {
		t.Errorf("the agent's escapes reached the terminal: %q", raw)
	}
}

func TestLeavingAQuestionParksTheRunAlthoughFeedbackWaits(t *testing.T) {
	t.Parallel()
	p := scenario.Open(t, "testdata/view.txtar")
	s := sit(p, p.Command("tewake", "run", "--plan", "../plan.md", "--confirm"))
	s.press("", "Question q1", "waiting", "a answer")
	p.Run("tewake", "feedback", "1", "also b")
	s.press("q")
	s.ends(3, "tewake answer 1 approve")
}

func TestViewStopsCleanly(t *testing.T) {
	t.Parallel()
	p := scenario.Open(t, "testdata/view.txtar")
	p.Env = append(p.Env, "NO_COLOR=yes please")
	s := sit(p, p.Command("tewake", "run", "--plan", "../plan.md"))
	s.press("", "└ scripted")

	watcher := sit(p, p.Command("tewake", "watch"))
	watcher.press("", "└ scripted", "q leave")
	watcher.press("\x03")
	watcher.ends(0, "running")

	s.press("\x03")
	s.ends(130, "interrupted", "tewake resume 1")
	if colored := regexp.MustCompile(`\x1b\[(\d+;)*[349]\d(;\d+)*m`).FindString(s.Raw()); colored != "" {
		t.Errorf("with NO_COLOR it prints %q", colored)
	}

	s = sit(p, p.Command("tewake", "resume", "1"))
	s.press("", "└ scripted")
	s.Check(s.cmd.Process.Signal(syscall.SIGTERM))
	s.ends(130, "tewake resume 1")

	s = sit(p, p.Command("tewake", "resume", "1"))
	s.press("", "└ scripted")
	s.press("q")
	s.Check(s.AwaitRestored()) // and the run goes on
	letGo(p)
	s.ends(0, "tewake verify 1")
	if !strings.Contains(s.Raw(), "task-1/implementer/1  ") {
		t.Errorf("no lines followed the view:\n%s", s.Screen())
	}
}

func TestCtrlZSuspendsTheViewOnlyUnderAShell(t *testing.T) {
	t.Parallel()
	p := scenario.Open(t, "testdata/view.txtar")
	s := sit(p, p.Command("tewake", "run", "--plan", "../plan.md"))
	s.press("", "└ scripted")
	s.press("\x1af", "your feedback") // with no shell to come back from
	s.press("\x03")
	s.ends(130, "tewake resume 1")

	s = sit(p, p.Command("sh", "-mc", `tewake resume 1; echo "in the shell"; read -r line; fg`))
	s.press("", "└ scripted")
	s.press("\x1a", "in the shell")
	s.Check(s.AwaitRestored())
	s.press("\r", "└ scripted")
	letGo(p)
	s.ends(0, "tewake verify 1")
}

func TestWatchLetsAParkedRunGoOn(t *testing.T) {
	t.Parallel()
	p := scenario.Open(t, "testdata/view.txtar")
	s := sit(p, p.Command("tewake", "run", "--plan", "../plan.md", "--confirm"))
	s.press("", "q later")
	s.press("q")
	s.ends(3, "tewake answer 1 approve")

	letGo(p)
	s = sit(p, p.Command("tewake", "watch", "1"))
	s.press("", "Question q1")
	s.press("a\t\r", "1 of 1 task", "✓ done")
	if piped := p.Run("tewake", "watch"); !strings.Contains(piped, "answer to q1 (terminal): approve") || strings.Contains(piped, "\x1b") {
		t.Errorf("piped, watch prints:\n%s", piped)
	}
	s.press("q")
	s.ends(0, "tewake verify 1")
}

func TestViewOpensAPlanInTheEditor(t *testing.T) {
	t.Parallel()
	p := scenario.Open(t, "testdata/view.txtar")
	const name = "my $(plan); it's.md"
	p.Env = append(p.Env, "EDITOR=false", `VISUAL=sh "$WORK/editor.sh" --wait`)
	s := sit(p, p.Command("tewake", "plan", "Fix greet.sh", "--out", name))
	s.press("", "plan-writer", "Question q1")
	s.press("a", "^O edit the file")
	s.press("\x0f", "Editing "+name)
	s.press("Edited by hand.\r", "○ approve")
	s.press("\t\r", "Build it now?")
	s.press("y\r", "└ scripted")
	s.press("f", "your feedback") // the prompt has left no reader behind
	s.press("\x03")
	s.ends(130, "tewake resume 1")
	if logs := p.Run("tewake", "logs", "1"); !strings.Contains(logs, "your edits to "+name+" are part of the plan") {
		t.Errorf("the edit was not taken:\n%s", logs)
	}
}

func TestLinesInPlaceOfTheView(t *testing.T) {
	t.Parallel()
	p := scenario.Open(t, "testdata/view.txtar")
	for _, way := range [][2]string{{"TERM=xterm", "--plain"}, {"TERM=dumb", "--plain=false"}, {"TERM=xterm", "--json"}} {
		s := sit(p, p.Command("env", way[0], "tewake", "run", "--plan", "../plan.md", "--confirm", way[1]))
		s.press("", "Your answer")
		s.press("\x04")
		if s.ends(3); strings.Contains(s.Raw(), altScreen) {
			t.Errorf("%s draws the view", way)
		}
	}
	s := sit(p, p.Command("tewake", "version"))
	if s.ends(0, "\n"); strings.Contains(s.Raw(), "\x1b") {
		t.Errorf("version steers or queries the terminal: %q", s.Raw())
	}
}

func TestCtrlCLeavesNoDetachedReaderBehind(t *testing.T) {
	t.Parallel()
	p := scenario.Open(t, "testdata/view.txtar")
	input, typing, err := os.Pipe()
	p.Check(err)
	defer typing.Close() //nolint:errcheck // only to end a reader that is left
	cmd := p.Command("tewake", "run", "-", "--detach")
	cmd.Stdin = input
	p.Check(errors.Join(cmd.Start(), input.Close()))
	_, err = typing.Write(make([]byte, 128<<10)) // more than a pipe holds, so the second process is reading
	p.Check(errors.Join(err, cmd.Process.Signal(os.Interrupt)))
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
		t.Errorf("it ends with %v", err)
	}
	if _, err := typing.WriteString("more"); !errors.Is(err, syscall.EPIPE) {
		t.Errorf("a process still reads the caller's input: %v", err)
	}
}
