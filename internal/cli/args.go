package cli

import (
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/text"
)

// maxText bounds a request or an answer, which goes into prompts word for word.
const maxText = 2 << 20

// readText returns a request or an answer: words, or standard input for "-", or
// the file's content.
func (c *cli) readText(words []string, file string) (string, error) {
	name, in := "standard input", c.stdin
	switch {
	case file != "" && len(words) > 0:
		return "", fault.New("the text is given both as words and with --file").Remedy("Give one of the two.")
	case file == "-" || len(words) == 1 && words[0] == "-":
	case file == "":
		return text.Decode("the command line", []byte(strings.Join(words, " ")))
	default:
		f, err := os.Open(file)
		if err != nil {
			return "", fault.New("--file: %v", err).Remedy("Give the path of a text file.")
		}
		defer f.Close() //nolint:errcheck // only read
		name, in = file, f
	}
	data, err := io.ReadAll(io.LimitReader(in, maxText+1))
	if err != nil {
		return "", fault.New("%v", err).Remedy("Give the path of a text file.")
	}
	if len(data) > maxText {
		return "", fault.New("%s is over the limit of 2 MiB", name).Remedy("Put the bulk in a file of the project, and name that in the text.")
	}
	return text.Decode(name, data)
}

// expects accepts from least to most arguments, or any more if most is negative.
func expects(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fault.New("%s needs %s", cmd.Name(), strings.Fields(cmd.Use)[1+len(args)]).Remedy("Usage: %s", cmd.UseLine())
		case most >= 0 && len(args) > most:
			return fault.New("%s does not take %q", cmd.Name(), args[most]).Remedy("Usage: %s", cmd.UseLine())
		}
		return nil
	}
}

// completeRun offers the repository's runs for a command's first argument.
func completeRun(cmd *cobra.Command, args []string, _ string) (runs []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	a, err := app.Open(cmd.Context(), ".")
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	defer a.Close()          //nolint:errcheck // only read
	all, _, _ := a.Current() // a shell has no place for the error
	for _, s := range all {
		runs = append(runs, cobra.CompletionWithDesc(s.ID, string(s.State)))
	}
	return append(runs, "last"), cobra.ShellCompDirectiveNoFileComp
}
