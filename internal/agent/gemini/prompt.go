package gemini

import (
	"crypto/rand"
	"path/filepath"
	"strings"
)

// Gemini attaches the file that an @word in a prompt names, and runs a prompt that
// starts with a slash as a command. It does neither to what follows the name of a
// custom command, which reaches the model as it is, after the command's own text.

const commandFile = `prompt = "The request follows the name of this command."` + "\n"

// writeCommand defines a custom command in the turn's home, and returns what calls it.
// The name is random, since a project's command of the same name would replace it.
func (h home) writeCommand() (call string, err error) {
	name := "tewake-" + strings.ToLower(rand.Text()[:8])
	return "/" + name, h.write(filepath.Join("commands", name+".toml"), []byte(commandFile))
}

// buildFilesNote is for a writer in the sandbox. No policy or mode lifts Gemini's rule
// about these files, and it does not apply that rule to the shell.
const buildFilesNote = "write_file and replace are denied on build files, such as package.json, go.mod, Cargo.toml, " +
	"pyproject.toml, a Makefile or a Dockerfile. You may change those files: do it with run_shell_command."
