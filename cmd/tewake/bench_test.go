package main

import (
	"fmt"
	"os/exec"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tewake/tewake/internal/demo"
	"github.com/tewake/tewake/internal/designdoc/doctest"
	"github.com/tewake/tewake/internal/scenario"
)

// BenchmarkDesign compares a whole design, in turns of 2 s, with its critical path:
// the requirements, waves A and B, the shared screen documents, the screens, wave
// C and the review.
func BenchmarkDesign(b *testing.B) {
	const turn, path = 2 * time.Second, 7
	binary := scenario.Build(b)
	var ours time.Duration
	for b.Loop() {
		run := scenario.Open(b, "testdata/design.txtar").Command("tewake", "design", "Book rooms", "--yes")
		run.Path, run.Env = binary, append(run.Env, fmt.Sprint("DESIGN_TURN=", turn))
		ours += timed(b, run)
	}
	b.ReportMetric(ours.Seconds()/float64(b.N)/(path*turn).Seconds(), "x-path")
}

// BenchmarkCheckDocs checks about 100 and 1,000 documents, with ten IDs each.
func BenchmarkCheckDocs(b *testing.B) {
	binary := scenario.Build(b)
	for _, documents := range []int{100, 1000} {
		b.Run(fmt.Sprint(documents), func(b *testing.B) {
			dir, archive := b.TempDir(), &txtar.Archive{}
			for name, content := range doctest.Grown(demo.Documents(demo.Mended), 7*documents) {
				archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(content)})
			}
			if err := txtar.Write(archive, dir); err != nil {
				b.Fatal(err)
			}
			var peak float64
			for b.Loop() {
				run := exec.Command(binary, "check-docs", dir)
				timed(b, run)
				peak = max(peak, peakMB(run))
			}
			b.ReportMetric(peak, "peak-MB")
		})
	}
}

func peakMB(ended *exec.Cmd) float64 {
	peak := float64(ended.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "linux" {
		peak *= 1024 // it counts kilobytes
	}
	return peak / 1e6
}

func timed(b testing.TB, cmd *exec.Cmd) time.Duration {
	began := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return time.Since(began)
}
