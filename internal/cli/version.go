package cli

import (
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/tewake/tewake/internal/view/plain"
)

// released is the version of a release archive, which the linker sets.
var released string

// version is the release's version, or the module's as the go command stamped it.
func version() string {
	if released != "" {
		return released
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

func (c *cli) version() *cobra.Command {
	type about struct {
		Version string `json:"version"`
	}
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  expects(0, 0),
		RunE: func(*cobra.Command, []string) error {
			return show(c.streams, about{version()}, func(p plain.Printer, a about) { p.Line("tewake version %s", a.Version) })
		},
	}
}
