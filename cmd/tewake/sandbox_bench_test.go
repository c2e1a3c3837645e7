package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/sandbox"
	"github.com/tewake/tewake/internal/toolchain"
)

// BenchmarkSandbox measures what the sandbox adds to a process that does nothing, from
// its start until it is cleared away. It is here because a confined process begins as
// the whole of tewake. The home folder has every known cache and store of credentials.
func BenchmarkSandbox(b *testing.B) {
	home := b.TempDir()
	getenv := func(name string) string { return map[string]string{"HOME": home}[name] }
	work := filepath.Join(home, "work")
	policy := sandbox.Policy{
		Write: append(toolchain.Caches(getenv, func(string) bool { return true }), work),
		Read:  []string{home},
		Hide:  sandbox.Credentials(getenv),
		Temp:  b.TempDir(),
	}
	for _, folder := range append(policy.Hide, work) {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			b.Fatal(err)
		}
	}
	procs := proc.NewOwner(b.TempDir())
	timed := func(b *testing.B, policy sandbox.Policy) time.Duration {
		began := time.Now()
		exit, err := procs.Run(b.Context(), proc.Command{Args: []string{"true"}, Dir: work, Sandbox: policy})
		if err != nil || exit.Code != 0 {
			b.Fatal(exit.Code, err)
		}
		return time.Since(began)
	}
	for _, kind := range []sandbox.Kind{sandbox.Namespaces, sandbox.Landlock} {
		b.Run(string(kind), func(b *testing.B) {
			var added, probes []time.Duration
			for b.Loop() {
				began := time.Now()
				mechanism, err := sandbox.ProbeKind(b.Context(), kind)
				if err != nil {
					b.Skip(err)
				}
				probes = append(probes, time.Since(began))
				policy.Mechanism = mechanism
				added = append(added, timed(b, policy)-timed(b, sandbox.Policy{}))
			}
			slices.Sort(added)
			slices.Sort(probes)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(added[len(added)/2].Seconds()*1000, "added-ms")
			b.ReportMetric(probes[len(probes)/2].Seconds()*1000, "probe-ms")
		})
	}
}
