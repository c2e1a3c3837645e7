package proc

import (
	"fmt"
	"strings"
	"testing"
)

// A process chooses its own name, and cannot pose as another by it.
func FuzzStat(f *testing.F) {
	f.Add("a) Z 1 (\n", uint64(12345))
	f.Fuzz(func(t *testing.T, name string, start uint64) {
		line := fmt.Sprintf("7 (%s) S%s %d 0\n", name, strings.Repeat(" 1", statStart-statState-1), start)
		if s, ok := parseStat([]byte(line)); !ok || s.ended() || s.number(statStart) != start {
			t.Errorf("%q is read as %q", line, s)
		}
	})
}
