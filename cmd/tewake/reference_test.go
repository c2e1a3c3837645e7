package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tewake/tewake/internal/cli"
)

var updateReference = flag.Bool("update", false, "have TestReference write docs/reference.md")

const rewriteReference = "go test ./cmd/tewake -run Reference -update"

func TestReference(t *testing.T) {
	const page = "../../docs/reference.md"
	want := reference(cli.Commands())
	if *updateReference {
		if err := os.WriteFile(page, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(page); err != nil {
		t.Fatal(err)
	} else if string(got) != want {
		t.Errorf("docs/reference.md is stale; run `%s`", rewriteReference)
	}
}

// reference describes every command. A flag that three or more have in the same
// words is described once.
func reference(root *cobra.Command) string {
	commands := withDescendants(root)
	var rows []string
	uses := map[string]int{}
	for _, cmd := range commands {
		for _, f := range ownFlags(cmd) {
			if uses[f.row]++; uses[f.row] == 3 {
				rows = append(rows, f.row)
			}
		}
	}
	slices.Sort(rows)

	var b strings.Builder
	fmt.Fprintf(&b, "# Command reference\n\n<!-- Written by `%s`. Edit the help in internal/cli. -->\n\n", rewriteReference)
	b.WriteString("The help of every command. [Commands](commands.md) has the exit codes and the JSON.\n")
	for _, cmd := range commands {
		fmt.Fprintf(&b, "\n## %s\n\n", cmd.CommandPath())
		if _, arguments, ok := strings.Cut(cmd.Use, " "); ok {
			fmt.Fprintf(&b, "`%s %s`\n\n", cmd.CommandPath(), arguments)
		}
		if cmd.Long == "" || cmd.Name() == "completion" {
			b.WriteString(prose.Replace(cmd.Short) + ".\n")
		} else {
			b.WriteString(prose.Replace(cmd.Long) + "\n")
		}
		if cmd.Example != "" {
			fmt.Fprintf(&b, "\n```sh%s\n```\n", strings.ReplaceAll("\n"+cmd.Example, "\n  ", "\n"))
		}
		var own, shared []string
		for _, f := range ownFlags(cmd) {
			if slices.Contains(rows, f.row) {
				shared = append(shared, "`--"+f.name+"`")
			} else {
				own = append(own, f.row)
			}
		}
		b.WriteString(flagTable(own))
		if len(shared) > 0 {
			fmt.Fprintf(&b, "\n[Shared flags](#shared-flags): %s.\n", strings.Join(shared, ", "))
		}
		if cmd == root {
			b.WriteString("\nEvery command takes these, and `--help`. `tewake --version` is `tewake version`.\n")
		} else if cmd.Name() == "completion" {
			b.WriteString("\nThe shells are `bash`, `zsh`, `fish` and `powershell`. `tewake completion SHELL --help` says how to load it,\nand `--no-descriptions` leaves out what each word means.\n")
		}
	}
	return b.String() + "\n## Shared flags\n" + flagTable(rows)
}

func withDescendants(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() && cmd.Name() != "completion" {
			all = append(all, withDescendants(sub)...)
		}
	}
	return all
}

var (
	prose = strings.NewReplacer("<", `\<`, "*", `\*`)
	cell  = strings.NewReplacer("<", `\<`, "*", `\*`, "|", `\|`)
)

type describedFlag struct{ name, row string }

func ownFlags(cmd *cobra.Command) (flags []describedFlag) {
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		if f.Hidden {
			return
		}
		value, usage := pflag.UnquoteUsage(f)
		spelling := strings.TrimSpace("--" + f.Name + " " + strings.ToUpper(value))
		if f.Shorthand != "" {
			spelling += "`, `-" + f.Shorthand
		}
		if !slices.Contains([]string{"", "0", "0s", "false", "[]"}, f.DefValue) {
			usage += fmt.Sprintf(" (default `%s`)", f.DefValue)
		}
		flags = append(flags, describedFlag{f.Name, fmt.Sprintf("| `%s` | %s |\n", spelling, cell.Replace(usage))})
	})
	return flags
}

func flagTable(rows []string) string {
	if len(rows) == 0 {
		return ""
	}
	return "\n| Flag | Meaning |\n|---|---|\n" + strings.Join(rows, "")
}
