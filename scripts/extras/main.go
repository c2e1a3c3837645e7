// Command extras writes tewake's man pages and shell completions under the
// prefix that it is given, where man and the shells look for them.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"github.com/tewake/tewake/internal/cli"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: go run ./scripts/extras PREFIX")
		os.Exit(2)
	}
	share := filepath.Join(os.Args[1], "share")
	if err := errors.Join(completions(share), manPages(filepath.Join(share, "man", "man1"))); err != nil {
		fmt.Fprintln(os.Stderr, "extras:", err)
		os.Exit(1)
	}
}

func completions(share string) error {
	root := cli.Commands()
	for name, write := range map[string]func(path string) error{
		"bash-completion/completions/tewake":    func(path string) error { return root.GenBashCompletionFileV2(path, true) },
		"zsh/site-functions/_tewake":            root.GenZshCompletionFile,
		"fish/vendor_completions.d/tewake.fish": func(path string) error { return root.GenFishCompletionFile(path, true) },
	} {
		path := filepath.Join(share, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := write(path); err != nil {
			return err
		}
	}
	return nil
}

func manPages(dir string) error {
	// A command that is gone must leave no page.
	old, _ := filepath.Glob(filepath.Join(dir, "tewake*.1")) // a prefix that is no pattern has none
	for _, page := range old {
		if err := os.Remove(page); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root := cli.Commands()
	root.DisableAutoGenTag = true
	asMarkdown(root)
	return doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "tewake", Manual: "tewake manual"}, dir)
}

var literal = strings.NewReplacer(`\`, `\\`, "<", `\<`, ">", `\>`, "*", `\*`, "_", `\_`)

// asMarkdown escapes the help, which cobra takes for Markdown when it makes a page.
func asMarkdown(cmd *cobra.Command) {
	lines := strings.Split(cmd.Long, "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "  ") {
			lines[i] = "\t" + strings.TrimSpace(line) // a code block
		} else {
			lines[i] = literal.Replace(line)
		}
	}
	cmd.Long = strings.Join(lines, "\n")
	for _, sub := range cmd.Commands() {
		asMarkdown(sub)
	}
}
