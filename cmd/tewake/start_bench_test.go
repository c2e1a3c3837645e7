package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tewake/tewake/internal/scenario"
)

// startProject's agent marks its start by making a file, and then ends the run.
const startProject = `
-- repo/tewake.yaml --
agent: marker
agents:
  marker: {command: [sh, agent.sh]}
checks: {test: "true"}
-- repo/agent.sh --
: >"$WORK/started"
cat >/dev/null
echo '{"error": {"kind": "auth", "message": "far enough"}}'
`

// BenchmarkStart measures the time from `tewake run` to the start of its first
// agent, on 10,000 files with a warm pool. Each run is from a new commit, so the
// base is being checked meanwhile.
func BenchmarkStart(b *testing.B) {
	archive := txtar.Parse([]byte(startProject))
	for i := range 10_000 {
		archive.Files = append(archive.Files, txtar.File{Name: fmt.Sprintf("repo/d%d/f%d.txt", i/10, i), Data: fmt.Appendf(nil, "%2000d\n", i)})
	}
	binary, p := scenario.Build(b), scenario.NewProject(b, archive)
	p.Run("git", "repack", "-adq")

	start := func() time.Duration {
		p.Run("sh", "-ec", `rm -f "$WORK/started"; echo more >>d0/f0.txt; git commit -qam More`)
		run := p.Command("tewake", "run", "Build it")
		run.Path = binary
		began := time.Now()
		out, _ := run.CombinedOutput() // it stops for the login
		mark, err := os.Stat(filepath.Join(p.Work, "started"))
		if err != nil {
			b.Fatalf("no agent started\n%s", out)
		}
		p.Run("tewake", "cancel", "last") // which frees its workspaces
		return mark.ModTime().Sub(began)
	}
	cold := start()
	var warm []time.Duration
	for b.Loop() {
		warm = append(warm, start())
	}
	slices.Sort(warm)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(cold.Milliseconds()), "cold-ms")
	b.ReportMetric(float64(warm[len(warm)/2].Milliseconds()), "median-ms")
	b.ReportMetric(float64(warm[len(warm)-1].Milliseconds()), "worst-ms")
}
