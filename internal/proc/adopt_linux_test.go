package proc

import (
	"os"
	"strconv"
	"testing"
	"time"
)

func TestUnmarkedDaemonIsEndedAndWaitedFor(t *testing.T) {
	printed := output(t, newOwner(t), sh(`"$0" detach A=b`))
	identify(t, printed)
	if _, err := os.Stat("/proc/" + printed); err == nil {
		t.Error("the daemon is still there, perhaps as a zombie")
	}
}

func TestUnmarkedDaemonEndsWithTheLastChildThatCouldHaveStartedIt(t *testing.T) {
	o := newOwner(t)
	earlier := startScript(t, o, "echo; exec sleep 600")
	earlier.line()
	// The daemon holds the output pipe, and Run must return all the same.
	daemon := identify(t, output(t, o, sh(`"$0" detach A=b`)))
	if !alive(t, daemon) {
		t.Fatal("the daemon was ended although a running child might have started it")
	}
	for now() <= daemon.Start {
		time.Sleep(time.Millisecond)
	}
	startScript(t, o, "echo; exec sleep 600").line()

	_, _ = earlier.stop()

	if alive(t, daemon) {
		t.Error("the daemon is still running")
	}
}

func TestDaemonOfOwnGitIsSpared(t *testing.T) {
	c := sh(`"$0" detach GIT_EXEC_PATH=/git ` + MarkVar + "=" + strconv.Quote(os.Getenv(MarkVar)))
	if daemon := identify(t, output(t, newOwner(t), c)); !alive(t, daemon) {
		t.Error("the daemon was ended")
	}
}

func TestKilledOrphanDisappearsWhileItsChildRuns(t *testing.T) {
	c := sh(`pid=$(sleep 600 >/dev/null & echo $!); kill $pid; while kill -0 $pid 2>/dev/null; do :; done; echo gone`)
	c.Timeout = time.Minute
	if got := output(t, newOwner(t), c); got != "gone" {
		t.Errorf("output %q", got)
	}
}
