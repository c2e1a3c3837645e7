package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/tewake/tewake/internal/termtest"
)

// sitting is tewake in a real pseudo-terminal.
type sitting struct {
	*project
	*termtest.Terminal
	cmd *exec.Cmd
}

func (p *project) sit(cmd *exec.Cmd) sitting {
	p.t.Helper()
	terminal, err := termtest.Start(cmd, 80, 24)
	p.check(err)
	p.t.Cleanup(func() { p.check(terminal.Close()) })
	return sitting{p, terminal, cmd}
}

// press types keys, and waits until the texts are in sight.
func (s sitting) press(keys string, texts ...string) {
	s.t.Helper()
	s.check(s.Type(keys))
	s.check(s.Await(texts...))
}

// ends asserts the exit code, what is left on the screen, and that the terminal is as it was.
func (s sitting) ends(want int, texts ...string) {
	s.t.Helper()
	code, err := s.Wait()
	s.check(err)
	s.check(s.Await(texts...))
	if code != want || !s.Restored() {
		s.t.Fatalf("exit %d, want %d; the terminal is restored: %v\n%s", code, want, s.Restored(), s.Screen())
	}
}

func (p *project) letGo() { p.check(os.WriteFile(filepath.Join(p.work, "go"), nil, 0o666)) }

const altScreen = "\x1b[?1049h"

func TestViewAnswersAQuestion(t *testing.T) {
	t.Parallel()
	p := newProject(t, "testdata/view.txtar")
	s := p.sit(p.command("tewake", "run", "--plan", "../plan.md", "--confirm"))
	s.press("", "Question q1", "waiting", "a answer")
	s.press("a", "○ approve")
	s.press("\r", "the answer is empty")
	s.press("\t小さく保つ", "● approve", "小さく保つ")
	s.press("\r", "挨拶を追加する", "implementer", "└ scripted")
	s.check(s.Resize(120, 30))
	s.press("", " ● running", strings.Repeat("─", 100))

	s.press("r", "This step has given no report.")
	p.letGo()
	s.press("", "Greets the user.", "1 of 1 task")
	s.press("d", "+hello")
	s.press("t", "result: Greets the user.")
	s.press("q")
	s.ends(0, "0001-", "done", "tewake verify 1")
	if logs := p.run("tewake", "logs", "1"); !strings.Contains(logs, "answer to q1 (terminal): approve 小さく保つ") {
		t.Errorf("the answer is not in the logs:\n%s", logs)
	}
	if raw := s.Raw(); strings.Contains(raw, "]0;stolen") || strings.Contains(raw, "[?1000h") {
		t.Errorf("the agent's escapes reached the terminal: %q", raw)
	}
}

func TestViewStopsCleanly(t *testing.T) {
	t.Parallel()
	p := newProject(t, "testdata/view.txtar")
	p.env = append(p.env, "NO_COLOR=yes please")
	s := p.sit(p.command("tewake", "run", "--plan", "../plan.md"))
	s.press("", "└ scripted")

	watcher := p.sit(p.command("tewake", "watch"))
	watcher.press("", "└ scripted", "q leave")
	watcher.press("\x03")
	watcher.ends(0, "running")

	s.press("\x03")
	s.ends(130, "interrupted", "tewake resume 1")
	if colored := regexp.MustCompile(`\x1b\[(\d+;)*[349]\d(;\d+)*m`).FindString(s.Raw()); colored != "" {
		t.Errorf("with NO_COLOR it prints %q", colored)
	}

	s = p.sit(p.command("tewake", "resume", "1"))
	s.press("", "└ scripted")
	s.check(s.cmd.Process.Signal(syscall.SIGTERM))
	s.ends(130, "tewake resume 1")

	s = p.sit(p.command("tewake", "resume", "1"))
	s.press("", "└ scripted")
	s.press("q")
	for !s.Restored() { // the run goes on, as lines
		s.press("")
	}
	p.letGo()
	s.ends(0, "tewake verify 1")
	if !strings.Contains(s.Raw(), "task-1/implementer/1  ") {
		t.Errorf("no lines followed the view:\n%s", s.Screen())
	}
}

func TestWatchLetsAParkedRunGoOn(t *testing.T) {
	t.Parallel()
	p := newProject(t, "testdata/view.txtar")
	s := p.sit(p.command("tewake", "run", "--plan", "../plan.md", "--confirm"))
	s.press("", "q later")
	s.press("q")
	s.ends(3, "tewake answer 1 approve")

	p.letGo()
	s = p.sit(p.command("tewake", "watch", "1"))
	s.press("", "Question q1")
	s.press("a\t\r", "1 of 1 task", "✓ done")
	if piped := p.run("tewake", "watch"); !strings.Contains(piped, "answer to q1 (terminal): approve") || strings.Contains(piped, "\x1b") {
		t.Errorf("piped, watch prints:\n%s", piped)
	}
	s.press("q")
	s.ends(0, "tewake verify 1")
}

func TestLinesInPlaceOfTheView(t *testing.T) {
	t.Parallel()
	p := newProject(t, "testdata/view.txtar")
	for _, way := range [][2]string{{"TERM=xterm", "--plain"}, {"TERM=dumb", "--plain=false"}, {"TERM=xterm", "--json"}} {
		s := p.sit(p.command("env", way[0], "tewake", "run", "--plan", "../plan.md", "--confirm", way[1]))
		s.press("", "Your answer")
		s.press("\x04")
		if s.ends(3); strings.Contains(s.Raw(), altScreen) {
			t.Errorf("%s draws the view", way)
		}
	}
	s := p.sit(p.command("tewake", "version"))
	if s.ends(0, "\n"); strings.Contains(s.Raw(), "\x1b") {
		t.Errorf("version steers or queries the terminal: %q", s.Raw())
	}
}
