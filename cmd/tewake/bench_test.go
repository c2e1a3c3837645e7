package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"
)

// BenchmarkEightTasks takes a request to eight landed tasks, in a new repository
// with no workspaces yet, and compares that with make doing only the sleeping.
func BenchmarkEightTasks(b *testing.B) {
	binary := filepath.Join(b.TempDir(), "tewake")
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	var ours, floor time.Duration
	var peak int64
	for b.Loop() {
		b.StopTimer()
		p := newProject(b, "testdata/eight.txtar")
		p.check(os.Chmod(filepath.Join(p.work, "repo", "agent.sh"), 0o755))
		floor += timed(b, exec.Command("make", "-j8", "-C", filepath.Join(p.work, "repo")))

		run := p.command("tewake", "run", "Build eight", "--jobs", "8")
		run.Path = binary
		b.StartTimer()
		ours += timed(b, run)
		b.StopTimer()

		peak = max(peak, run.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
		if landed := p.run("git", "rev-list", "--count", "main..tewake/0001-build-eight"); landed != "8" {
			b.Fatalf("%s tasks landed", landed)
		}
		b.StartTimer()
	}
	if runtime.GOOS == "linux" {
		peak <<= 10 // it counts kilobytes
	}
	b.ReportMetric(ours.Seconds()/floor.Seconds(), "x-make")
	b.ReportMetric(float64(peak)/1e6, "peak-MB")
}

func timed(b *testing.B, cmd *exec.Cmd) time.Duration {
	began := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return time.Since(began)
}
