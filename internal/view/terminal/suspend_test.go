package terminal

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"testing"
	"time"
)

// The test is the shell, and its own binary the job, which starts children all the time.
func TestASuspensionCatchesNoChildThatIsStarting(t *testing.T) {
	const jobVariable, rounds = "TEWAKE_TEST_JOB", 100
	if os.Getenv(jobVariable) != "" {
		go func() {
			for {
				child := exec.Command("true")
				child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
				_ = child.Run() // only its start matters
			}
		}()
		for range rounds {
			time.Sleep(time.Millisecond) // for the children to get going again
			if err := (suspension{}).Run(); err != nil {
				t.Fatal(err)
			}
		}
		return
	}
	stops := make(chan os.Signal, 1)
	signal.Notify(stops, syscall.SIGTSTP) // so that the job does not inherit it as ignored
	defer signal.Stop(stops)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	job := exec.CommandContext(ctx, os.Args[0], "-test.run=^"+t.Name()+"$")
	job.Env, job.SysProcAttr = append(os.Environ(), jobVariable+"=1"), &syscall.SysProcAttr{Setpgid: true}
	if err := job.Start(); err != nil {
		t.Fatal(err)
	}
	for round := range rounds {
		var status syscall.WaitStatus
		if _, err := syscall.Wait4(job.Process.Pid, &status, syscall.WUNTRACED, nil); err != nil || !status.Stopped() {
			t.Fatalf("the job did not stop in round %d: status %#x, %v", round, status, err)
		}
		if err := job.Process.Signal(syscall.SIGCONT); err != nil {
			t.Fatal(err)
		}
	}
	if err := job.Wait(); err != nil {
		t.Error(err)
	}
}
