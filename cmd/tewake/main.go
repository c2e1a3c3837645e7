// Command tewake runs a team of coding agents on a git repository.
package main

import (
	"os"

	"github.com/tewake/tewake/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
