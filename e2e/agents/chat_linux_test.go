//go:build e2e

package agents_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/unix"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
	"github.com/tewake/tewake/internal/proc"
)

func TestChatOpensAHeadlessConversation(t *testing.T) {
	claudeAndCodex(t, func(h *harness) {
		const wanted, later = "WantedConversation", "LaterConversation"
		id := h.play(h.request(), model.Say(wanted)).Conversation.ID
		h.play(h.request(), model.Say(later))
		// The answers that a person gives to the CLI's first questions.
		if h.name == "claude" {
			h.rig.WriteFile(".claude.json", fmt.Sprintf(
				`{"hasCompletedOnboarding":true,"customApiKeyResponses":{"approved":[%q]},"projects":{%q:{"hasTrustDialogAccepted":true}}}`,
				rig.Key[len(rig.Key)-20:], h.dir))
		} else {
			h.rig.WriteFile(codexConfig, h.read(codexConfig)+fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", h.dir))
		}

		screen := h.inTerminal(h.agent.Info().Chat(id), wanted)

		if !strings.Contains(screen, wanted) || strings.Contains(screen, later) {
			h.Errorf("the conversation did not open:\n%s", screen)
		}
	})
}

func TestOpenCodeChat(t *testing.T) {
	h := opencodeHarness(t)
	const wanted = "HeadlessAnswer"
	id := h.play(h.request(), model.Say(wanted)).Conversation.ID
	h.wantIn("the screen", h.inTerminal(h.agent.Info().Chat(id), wanted), wanted)
}

func TestCopilotChatOpensAHeadlessConversation(t *testing.T) {
	h := copilotHarness(t)
	const wanted = "HeadlessAnswer"
	id := h.play(h.request(), model.Say(wanted)).Conversation.ID
	h.rig.WriteFile(".copilot/config.json", fmt.Sprintf(`{"trustedFolders":[%q]}`, h.dir))
	h.wantIn("the screen", h.inTerminal(h.agent.Info().Chat(id), wanted), wanted)
}

// inTerminal runs a program in the workspace, under a pseudo-terminal, until it
// ends or has shown a word. It returns all the text that was shown.
func (h *harness) inTerminal(args []string, word string) string {
	terminal, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	h.must(err)
	defer func() { h.must(terminal.Close()) }()
	fd := int(terminal.Fd())
	h.must(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	h.must(unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 50, Col: 160}))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	h.must(err)

	ctx, stop := context.WithCancel(h.Context())
	defer stop()
	var shown []byte
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		for buf := make([]byte, 1<<16); ; {
			n, err := terminal.Read(buf)
			if err != nil { // nothing has the other end open any more
				return
			}
			shown = append(shown, buf[:n]...)
			if bytes.Contains(buf[:n], []byte("\x1b[6n")) { // where is the cursor?
				_, _ = io.WriteString(terminal, "\x1b[1;1R")
			}
			if strings.Contains(ansi.Strip(string(shown)), word) {
				stop()
			}
		}
	}()
	_, err = proc.NewOwner(h.TempDir()).Run(ctx, proc.Command{
		Args: append([]string{"sh", "-c", `exec "$@" <>"$0" >&0 2>&0`, fmt.Sprintf("/dev/pts/%d", number)}, args...),
		Dir:  h.dir, Env: append(slices.Clone(h.rig.Env), "TERM=xterm-256color"), Timeout: 2 * time.Minute,
	})
	if ctx.Err() == nil {
		h.Logf("%q ended by itself: %v", args, err)
	}
	<-drained
	return ansi.Strip(string(shown))
}
