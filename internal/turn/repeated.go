package turn

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tewake/tewake/internal/check"
)

// dropRepeatedOutput stores a check's long output once: of the other runs that ended
// as the one that counts did, it keeps only the excerpt.
func dropRepeatedOutput(runs []check.Result, counted check.Result) error {
	const longBytes = 64 << 10
	countedFailed := slices.ContainsFunc(runs, func(run check.Result) bool { return run.Log == counted.Log && failed(run) })
	for _, run := range runs {
		info, err := os.Stat(run.Log)
		if err != nil || info.Size() <= longBytes || run.Log == counted.Log || failed(run) != countedFailed {
			continue
		}
		note := fmt.Sprintf("tewake: this run ended like the one in %s, so its output is not stored again.\n%s\n", filepath.Base(counted.Log), run.Excerpt)
		if err := os.WriteFile(run.Log, []byte(note), 0o600); err != nil {
			return fmt.Errorf("shorten a log: %w", err)
		}
	}
	return nil
}
