package sandbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/sandbox/confine"
)

// seatbeltArgs returns the options of macOS's sandbox-exec for p. Of the profile's rules
// that match, the last one holds. Paths go in parameters, so that none needs quoting.
func (p Policy) seatbeltArgs() []string {
	// The system's own frameworks keep caches and temporary files under /var/folders.
	p.Write = slices.Concat(p.Write, []string{"/dev", "/private/tmp", "/private/var/tmp", "/private/var/folders"})
	profile := []string{"(version 1)", "(allow default)", "(deny file-write*)"}
	var args []string
	for i, rule := range p.rules() {
		args = append(args, "-D", fmt.Sprintf("P%d=%s", i, rule.Path))
		below := fmt.Sprintf(`(subpath (param "P%d"))`, i)
		profile = append(profile, fmt.Sprintf(seatbeltRules[rule.Access], below))
	}
	return append(args, "-p", strings.Join(profile, "\n"))
}

var seatbeltRules = map[confine.Access]string{
	confine.Hidden:   "(deny file-read-data file-write* %[1]s)",
	confine.ReadOnly: "(allow file-read-data %[1]s) (deny file-write* %[1]s)",
	confine.Writable: "(allow file-read-data file-write* %[1]s)",
}
