package terminal

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/termtest"
)

var (
	update   = flag.Bool("update", false, "write the golden screens")
	pictures = flag.String("pictures", "", "a `folder` to draw the golden screens into, as SVG")
)

func asking(taint string) *sketch {
	return building(taint).ask(agentQuestion(taint)).ask(approval(taint))
}

var screens = []struct {
	name string
	run  func(taint string) *sketch
	keys string
}{
	{"board", building, ""},
	{"steps", building, "enter"},
	{"planning", planning, ""},
	{"crowded", func(string) *sketch { return crowded() }, ""},
	{"limit", func(taint string) *sketch {
		s := building(taint)
		s.Stand(journal.Standing{State: journal.Waiting, Reason: journal.ForLimit, Until: at(5400), Message: "scripted: the usage limit is reached" + taint})
		s.Usage.APIEquivalentUSD, s.Budget.Tokens = 1.84, 350_000
		return s
	}, ""},
	{"failed", func(taint string) *sketch {
		s := newSketch("run", "Let people sign in with a passkey", taint)
		s.task(1, "1", "Store credentials", journal.TaskFailed)
		s.step("implementer", 3, 50, 131, status.Passed, "Added the table.")
		s.step("checks", 0, 131, 140, status.Broke, "test failed")
		s.task(2, "2", "Verify an assertion", journal.TaskBlocked, "1")
		s.State, s.Live, s.Usage = journal.Failed, false, status.Usage{Turns: 3}
		return s.ask(status.Question{Kind: journal.TaskFailure, Task: "1", Text: "Task 1 has failed 3 times.", Options: []string{"retry", "skip"}})
	}, ""},
	{"transcript", building, "t"},
	{"report", building, "r"},
	{"diff", building, "d"},
	{"questions", asking, ""},
	{"options", asking, "a tab"},
	{"approval", asking, "a ^N tab tab 登録を先に"},
	{"refused", asking, "a enter"},
	{"feedback", building, "f"},
}

func TestGoldenScreens(t *testing.T) {
	for _, screen := range screens {
		var got strings.Builder
		for _, size := range [][2]int{{80, 24}, {120, 30}} {
			u := open(t, screen.run(""), size[0], size[1]).keys(screen.keys)
			fmt.Fprintf(&got, "%s\n%s\n", strings.Repeat("=", size[0]), u.screen())
			if *pictures != "" {
				terminal := vt.NewEmulator(size[0], size[1])
				_, err := terminal.WriteString(strings.ReplaceAll(u.View().Content, "\n", "\r\n"))
				must(t, err)
				must(t, os.WriteFile(filepath.Join(*pictures, fmt.Sprintf("%s-%d.svg", screen.name, size[0])), []byte(termtest.SVG(terminal)), 0o666))
			}
		}
		path := filepath.Join("testdata", screen.name+".golden")
		if *update {
			must(t, os.WriteFile(path, []byte(got.String()), 0o666))
		}
		want, err := os.ReadFile(path)
		if must(t, err); got.String() != string(want) {
			t.Errorf("%s differs; if that is meant, use -update. It is now:\n%s", path, &got)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryScreenFitsAnyWindow(t *testing.T) {
	for _, screen := range screens {
		u := open(t, screen.run(""), 80, 24).keys(screen.keys)
		for _, width := range []int{3, 7, 21, 40, 61, 79, 80, 81, 103, 250} {
			for _, height := range []int{1, 4, 7, 13, 24, 70} {
				u.tell(tea.WindowSizeMsg{Width: width, Height: height})
				rows := strings.Split(u.screen(), "\n")
				if len(rows) != height {
					t.Errorf("%s at %dx%d has %d rows", screen.name, width, height, len(rows))
				}
				for _, row := range rows {
					if ansi.StringWidth(row) > width {
						t.Errorf("%s at %dx%d has the row %q", screen.name, width, height, row)
					}
				}
			}
		}
	}
}

func TestEscapesAreInert(t *testing.T) {
	const taint = "\x1b[2J\x1b[5;45m\x1b]0;title\a\x1b]52;c;eA==\x1b\\\x1b]8;;file:///x\a\u009b2J\x9b\a\b\r\u202e\x1bP"
	ownStyles := regexp.MustCompile(`\x1b\[((1|2|7|3[1236]);?)*m`)
	for _, screen := range screens {
		u := open(t, screen.run(taint), 120, 40).keys(screen.keys)
		u.tell(tea.PasteMsg{Content: taint})
		rest := ownStyles.ReplaceAllString(u.View().Content, "")
		if strings.ContainsFunc(rest, func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
			t.Errorf("%s lets a control through: %q", screen.name, rest)
		}
	}
}
