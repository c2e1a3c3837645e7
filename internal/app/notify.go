package app

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/proc"
)

func (j *Job) progress(e journal.Event) {
	j.showing.Lock()
	defer j.showing.Unlock()
	j.awake.hold()
	j.app.Progress(e)
}

// announce is for a run that can go no further while its process stays.
func (j *Job) announce(standing journal.Standing) {
	if standing.Until.IsZero() { // it waits for a person
		j.awake.release()
	}
	if standing.State == journal.Standby {
		j.app.Progress(journal.Event{At: time.Now(), Level: journal.Info, Text: "standing by for feedback; Ctrl-C stops watching, and the team stays"})
	}
	j.notify(standing)
}

// notify tells the user's own program, or else the desktop, that the run waits or has ended. The
// message holds no text of an agent's.
func (j *Job) notify(standing journal.Standing) {
	program, own := j.cast.cfg.Notify, j.cast.cfg.Notify != nil
	if !own && !j.app.Quiet {
		program = desktopNotifier()
	}
	if len(program) == 0 || len(j.commands) == 0 || standing.State == journal.Interrupted {
		return
	}
	message := j.run.ID + ": " + string(standing.State)
	if standing.Reason != "" {
		message += " (" + string(standing.Reason) + ")"
	}
	if !standing.Until.IsZero() {
		message += " until " + standing.Until.Local().Format("Mon 15:04")
	}
	command := proc.Command{Args: append(slices.Clone(program), message), Dir: j.app.repo.Root, Timeout: 10 * time.Second}
	exit, err := procsOf(j.run).Run(context.Background(), command)
	if err == nil && exit.Code != 0 {
		err = fmt.Errorf("exit status %d", exit.Code)
	}
	if err != nil && own {
		j.app.Progress(journal.Event{At: time.Now(), Level: journal.Warn, Text: "notify: " + err.Error()})
	}
}

func desktopNotifier() []string {
	if runtime.GOOS == "darwin" {
		return []string{"osascript", "-e", "on run argv", "-e", `display notification (item 1 of argv) with title "tewake"`, "-e", "end run"}
	}
	if os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != "" {
		return []string{"notify-send", "--app-name=tewake", "tewake"}
	}
	return nil
}

func (j *Job) say(level journal.Level, format string, args ...any) {
	j.show(journal.Event{At: time.Now(), Level: level, Text: j.app.masker.String(fmt.Sprintf(format, args...))})
}

func (j *Job) show(event journal.Event) {
	j.run.Add(event)
	j.progress(event)
}
