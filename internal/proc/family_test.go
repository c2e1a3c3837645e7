package proc

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

func TestWhatAChildLeavesIsEnded(t *testing.T) {
	for name, script := range map[string]string{
		"holding the pipe":        "sleep 600 & echo $!",
		"unmarked":                "env -i sleep 600 & echo $!",
		"in another session":      `"$0" detach`,
		"ignoring the request":    "trap '' TERM; sleep 600 & echo $!",
		"stopped by a signal":     "sleep 600 & kill -STOP $!; echo $!",
		"with a child of its own": "(sleep 600 & echo $! > pid; wait) & until test -s pid; do :; done; cat pid",
	} {
		t.Run(name, func(t *testing.T) {
			o := newOwner(t)
			// Another child is running, so nothing is ended merely for being an orphan.
			other := identify(t, startScript(t, o, `"$0" detach; exec sleep 600`).line())
			c := sh(script)
			c.Dir = t.TempDir()
			if left := identify(t, output(t, o, c)); alive(t, left) {
				t.Error("the process is still running")
			}
			if !alive(t, other) {
				t.Error("the other child's daemon was ended")
			}
		})
	}
}

func TestPlainChildrenAreUntouched(t *testing.T) {
	o := newOwner(t)
	b := startScript(t, o, `"$0" detach; exec sleep 600`)
	b.line()
	exited, running := exec.Command("sh", "-c", "exit 7"), exec.Command("cat")
	input, err := running.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	for _, cmd := range []*exec.Cmd{exited, running} {
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
	}
	output(t, o, sh(`"$0" detach`))
	_, _ = b.stop()

	_ = input.Close()
	if err := running.Wait(); err != nil {
		t.Errorf("the running child: %v", err)
	}
	if err := exited.Wait(); exited.ProcessState.ExitCode() != 7 {
		t.Errorf("the child that exited: %v", err)
	}
}

func TestReapEndsWhatADeadOwnerLeft(t *testing.T) {
	for name, script := range map[string]string{
		"marked":   `"$0" detach; sleep 600 & echo $!; wait`,
		"unmarked": `exec env -i sh -c 'sleep 600 & echo $!; echo $$; wait'`,
	} {
		t.Run(name, func(t *testing.T) {
			o := newOwner(t)
			// Waiting for the record's second line makes sure that it names the leader.
			left := killOwner(t, o.dir, `until test $(wc -l < "`+o.dir+`/$`+MarkVar+`") = 2; do :; done; `+script)
			bystander := identify(t, startScript(t, o, "echo $$; exec sleep 600").line())

			if err := o.Reap(); err != nil {
				t.Fatal(err)
			}

			for _, id := range left {
				if alive(t, id) {
					t.Errorf("process %d is still running", id.PID)
				}
			}
			if records, _ := os.ReadDir(o.dir); !alive(t, bystander) || len(records) != 1 {
				t.Errorf("a running child is alive: %v, and the records are %v", alive(t, bystander), records)
			}
		})
	}
}

// killOwner runs script under an owner in another process, kills that owner,
// and returns the two processes whose IDs the script printed.
func killOwner(t *testing.T, dir, script string) (left []identity) {
	t.Helper()
	owner := exec.Command(os.Args[0], "own", dir, script)
	stdout, err := owner.StdoutPipe()
	if err == nil {
		err = owner.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(stdout); len(left) < 2 && lines.Scan(); {
		left = append(left, identify(t, lines.Text()))
	}
	_ = owner.Process.Kill()
	_ = owner.Wait()
	if len(left) != 2 || !alive(t, left[0]) || !alive(t, left[1]) {
		t.Fatalf("the script left %v", left)
	}
	return left
}

func TestReapSignalsOnlyAnExactMatch(t *testing.T) {
	o := newOwner(t)
	since := now()
	daemon := identify(t, startScript(t, newOwner(t), `"$0" detach `+MarkVar+`=MARK; exec sleep 600`).line())
	for name, f := range map[string]family{
		"prefix":  {Mark: "MAR", Boot: bootID(), Since: since},
		"later":   {Mark: "MARK", Boot: bootID(), Since: daemon.Start + 1},
		"reboot":  {Mark: "MARK", Boot: "another", Since: since, Leader: daemon},
		"same-id": {Mark: "OTHER", Boot: bootID(), Since: since, Leader: identity{PID: daemon.PID, Start: daemon.Start - 1}},
		"empty":   {},
	} {
		file, err := createRecord(filepath.Join(o.dir, name), f)
		if err != nil {
			t.Fatal(err)
		}
		_ = file.Close()
	}
	if err := o.Reap(); err != nil || !alive(t, daemon) {
		t.Errorf("Reap: %v; the daemon is alive: %v", err, alive(t, daemon))
	}
	wantNoRecords(t, o)
}

func TestReapWithoutAFolder(t *testing.T) {
	if err := newOwner(t).Reap(); err != nil {
		t.Error(err)
	}
}

func TestParentsAreSignalledFirstWhateverTheirIDs(t *testing.T) {
	of := func(pid, parent int) process { return process{identity: identity{PID: pid}, parent: parent} }
	grandchild, child, leader := of(300, 301), of(301, 32767), of(32767, 9)
	got := parentsFirst([]process{grandchild, child, leader})
	if want := []process{leader, child, grandchild}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := parentsFirst([]process{of(5, 6), of(6, 5)}); len(got) != 2 {
		t.Errorf("of a cycle: got %v", got)
	}
}
