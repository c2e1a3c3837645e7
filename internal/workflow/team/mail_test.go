package team

import (
	"slices"
	"strings"
	"testing"
)

func TestMatrix(t *testing.T) {
	names := []string{"lead", "implementer", "reviewer", "release-manager", "plan-updater"}
	for i, row := range []string{
		"no  yes yes yes yes",
		"yes no  yes yes no",
		"yes yes no  no  no",
		"yes ci  no  no  no",
		"yes no  no  no  no",
	} {
		for j, cell := range strings.Fields(row) {
			for _, ciFails := range []bool{false, true} {
				want := cell == "yes" || cell == "ci" && ciFails
				if got := slices.Contains(receivers(names[i], ciFails), names[j]); got != want {
					t.Errorf("%s to %s, with ciFails %v: allowed is %v", names[i], names[j], ciFails, got)
				}
			}
		}
	}
}
