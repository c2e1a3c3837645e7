package terminal

import (
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
)

func (u *session) shows(t *testing.T, want string) {
	t.Helper()
	if !strings.Contains(u.screen(), want) {
		t.Errorf("%q is not on the screen:\n%s", want, u.screen())
	}
}

// change gives the model a new Detail, and starts no further read.
func (u *session) change(s *sketch) { u.Update(changed(s.Detail)) }

func TestWhatFormsSend(t *testing.T) {
	for keys, want := range map[string][]string{
		"enter enter esc a enter": nil,
		"a ^N enter":              nil,
		"a ^N tab enter":          {"q2 terminal [approve]"},
		"a ^N left enter":         {"q2 terminal [reject]"},
		"a ^N tab tab 登録を後で backspace backspace 先に enter": {"q2 terminal [revise]登録を先に"},
		"a tab tab tab 一分 left 〇 enter":                   {"q1 terminal 一〇分"},
		"a tab esc":                                       nil,
		"f quit enter":                                    {"feedback terminal quit"},
	} {
		if got := open(t, asking(""), 80, 24).keys(keys).project.sent; !slices.Equal(got, want) {
			t.Errorf("%q sends %q, want %q", keys, got, want)
		}
	}
}

func TestAnAnswerLetsAStoppedRunGoOn(t *testing.T) {
	u := open(t, asking(""), 80, 24)
	u.project.dead = true
	if got := u.keys("a soon enter").project.sent; !slices.Equal(got, []string{"q1 terminal soon", "resumed"}) {
		t.Errorf("sent %q", got)
	}
}

func TestTheCursorStandsAfterWideText(t *testing.T) {
	u := open(t, building(""), 40, 24).keys("f " + strings.Repeat("あ", 20) + " left")
	cursor := u.View().Cursor
	if row := strings.Split(u.screen(), "\n")[cursor.Y]; row != "   あああ" || cursor.X != 7 {
		t.Errorf("the cursor is at %d in %q", cursor.X, row)
	}
}

func TestAFormOutlastsItsQuestionAndItsRun(t *testing.T) {
	u := open(t, asking(""), 80, 24).keys("a")
	u.change(building(""))
	u.shows(t, "no longer open")
	if u.tell(ended{}); u.keys("q").quit {
		t.Error("the view closed under the user's hands")
	}
	if !u.keys("esc").quit {
		t.Error("the view outlasts its run")
	}
}

func TestTheCursorFollowsTheWorkUntilItIsMoved(t *testing.T) {
	u := open(t, planning(""), 80, 24)
	u.change(building(""))
	u.shows(t, "❯ ● 2 ")
	u.keys("down")
	s := building("")
	s.Waves[0] = s.Waves[0][1:]
	u.change(s)
	u.shows(t, "❯ ● 3 ")
	u.keys("esc").shows(t, "❯ ● 2 ")
}

func TestATaskShowsEachAgentThatWorksOnIt(t *testing.T) {
	s := newSketch("team", "Two at once", "")
	s.task(1, "1", "Review", journal.TaskRunning)
	s.step("reviewer", 1, 1, 0, status.Underway, "Read a.go")
	s.step("release-manager", 1, 2, 0, status.Underway, "Read b.go")
	s.step("checks", 0, 3, 4, status.Passed, "test passed")
	u := open(t, s, 120, 24)
	u.shows(t, "release-manager      running")
	u.shows(t, "└ reviewer, scripted  Read a.go")
	u.shows(t, "└ scripted  Read b.go")
}

func TestEveryOneOf500TasksCanBeReached(t *testing.T) {
	u := open(t, crowded(), 80, 24)
	u.keys("G").shows(t, "❯ ○ 500 ")
	u.shows(t, " more, 3 running")
	u.keys("g").shows(t, "❯ ✓ 1 ")
	u.shows(t, "Wave 1 ")
}

func TestAnEmptyRunTakesEveryKey(t *testing.T) {
	u := open(t, newSketch("run", "Nothing yet", ""), 80, 24).keys("down up G g enter t r d a f esc")
	u.shows(t, "0 steps")
}

func TestALongTranscriptKeepsItsEnd(t *testing.T) {
	u := open(t, building(""), 80, 24)
	u.project.lines = mostPassages + 5
	u.Update(tea.KeyPressMsg{Code: 't', Text: "t"})
	for !u.pane.loaded {
		u.Update(u.pane.page.await())
	}
	u.shows(t, "line 20005")
	u.keys("g").shows(t, "Earlier lines are left out")
}

func TestAPaneMovesAmongTheStepsOfItsTask(t *testing.T) {
	u := open(t, building(""), 80, 24).keys("r")
	u.shows(t, "step 3 of 4")
	u.keys("left").shows(t, "test passed")
	u.keys("right right right").shows(t, "step 4 of 4")

	s := building("")
	s.Steps[6].Outcome, s.Steps[6].Summary = status.Passed, "The challenge is deleted."
	u.change(s)
	u.tell(u.pane.page.await())
	u.shows(t, "The challenge is deleted.")
}

func TestWhatWasBilledIsNotCalledAnEquivalent(t *testing.T) {
	s := building("")
	s.Usage.APIEquivalentUSD = 0.5
	open(t, s, 120, 24).shows(t, "$1.84 of $20.00 partly API equivalent")
}
