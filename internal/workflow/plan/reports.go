package plan

import (
	"fmt"
	"slices"
)

// DiscussionFile holds every objection and how it ended, in the run folder and beside the plan.
const DiscussionFile = "discussion.md"

// LatestDraft returns the last draft among a run folder's paths, or "".
func LatestDraft(paths []string) (latest string) {
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s/draft-%d.md", planWriter.Name, n)
		if !slices.Contains(paths, name) {
			return latest
		}
		latest = name
	}
}
