package sandbox

import (
	"slices"
	"strings"
	"testing"
)

// The profile cannot be run here. This holds it to the order on which its meaning rests,
// and keeps paths out of its text.
func TestSeatbeltProfile(t *testing.T) {
	const odd = `/missing/a") (allow default`
	policy := Policy{Write: []string{odd + "/work"}, Read: []string{odd, odd + "/.aws/config"}, Hide: []string{odd + "/.aws"}}
	args := policy.seatbeltArgs()
	profile := args[len(args)-1]
	if strings.Contains(profile, "missing") || !strings.HasPrefix(profile, "(version 1)\n(allow default)\n(deny file-write*)\n") {
		t.Fatal(profile)
	}
	var places []int
	for _, rule := range [][2]string{
		{odd, `(deny file-write* `},
		{odd + "/.aws", `(deny file-read-data file-write* `},
		{odd + "/.aws/config", `(allow file-read-data `},
		{odd + "/work", `(allow file-read-data file-write* `},
	} {
		i := slices.IndexFunc(args, func(arg string) bool { return strings.HasSuffix(arg, "="+rule[0]) })
		parameter, _, _ := strings.Cut(args[i], "=")
		places = append(places, strings.Index(profile, rule[1]+`(subpath (param "`+parameter+`"))`))
	}
	if places[0] < 0 || !slices.IsSorted(places) {
		t.Errorf("the rules are at %v in\n%s", places, profile)
	}
}
