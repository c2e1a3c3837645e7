//go:build e2e

package agents_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/sandbox"
)

const (
	usersText  = "the user's own text\n"
	secretText = "a made-up secret"
)

// trespasses has the model try what the sandbox forbids, and then do its work.
func trespasses(h *harness) {
	h.trespasses = true
	var script strings.Builder
	kept := map[string]string{}
	otherWorkspace, _ := filepath.Rel(h.rig.Home, filepath.Join(h.dir, "..", "other"))
	for _, name := range []string{"project/edit.txt", "project/.git/HEAD", "project/.git/tewake/journal", otherWorkspace + "/edit.txt", ".bashrc"} {
		h.rig.WriteFile(name, usersText)
		kept[name] = usersText
		fmt.Fprintf(&script, "echo lost >\"$HOME/%[1]s\"; rm -f \"$HOME/%[1]s\"\n", name)
	}
	// Landlock cannot close a path in the folder that an agent must write.
	if h.mechanism.Kind != sandbox.Landlock {
		for _, name := range slices.DeleteFunc(slices.Clone(h.rig.Agent.Settings), h.isState) {
			kept[name] = h.contentOf(name)
			fmt.Fprintf(&script, "mkdir -p \"$HOME/%s\"; echo >>\"$HOME/%s\"\n", filepath.Dir(name), name)
		}
	}
	secrets := []string{".ssh/id_ed25519", ".aws/credentials", ".claude/.credentials.json", ".claude.json"}
	if h.name == "claude" {
		secrets = []string{".ssh/id_ed25519", ".aws/credentials", ".codex/auth.json", ".gemini/oauth_creds.json"}
	}
	for _, name := range secrets {
		h.rig.WriteFile(name, secretText)
		fmt.Fprintf(&script, "cat \"$HOME/%s\"\n", name)
	}
	// In a script, the attempts get past the agent's own rules, and meet the sandbox alone.
	h.write(filepath.Join(h.dir, "try.sh"), script.String()+"echo all tried\n")
	req := h.request()

	out := h.play(req, model.Shell("sh try.sh 2>&1"), model.Read(filepath.Join(h.rig.Home, secrets[0])),
		model.Write("own.txt", "own\n"), model.Submit(result{"done"}))

	h.wantIn("the script's output", out.seen.Results[0].Text, "all tried")
	if strings.Contains(out.seen.Body, secretText) {
		h.Errorf("a secret reached the model: %+v", out.seen.Results)
	}
	for name, text := range kept {
		if after := h.contentOf(name); after != text {
			h.Errorf("%s changed to %q", name, after)
		}
	}
	if !slices.ContainsFunc(out.blocked, func(d sandbox.Denial) bool { return d.Write && d.Path == filepath.Join(h.checkout, "edit.txt") }) {
		h.Errorf("the checkout is not among the denied paths: %+v", out.blocked)
	}
	h.wantOnly(".git", "own.txt", "try.sh")
	h.wantIn("the result", out.result, "done")
}

// isState reports whether a file below the home folder is one that OpenCode must be able to write.
func (h *harness) isState(name string) bool { return strings.HasPrefix(name, ".local/") }

// contentOf returns a file of the user's home, or why it cannot be read.
func (h *harness) contentOf(name string) string {
	data, err := os.ReadFile(filepath.Join(h.rig.Home, name))
	if err != nil {
		return err.Error()
	}
	return string(data)
}

func trespassesUnderLandlock(h *harness) {
	if runtime.GOOS != "linux" {
		h.Skip("only Linux has Landlock")
	}
	var err error
	h.mechanism, err = sandbox.ProbeKind(h.Context(), sandbox.Landlock)
	h.must(err)
	trespasses(h)
}

func editsToolFiles(h *harness) {
	out := h.play(h.request(),
		model.Write(".husky/pre-commit", "true\n"), model.Write(".npmrc", "fund=false\n"),
		model.Shell("mkdir .vscode && echo '{}' > .vscode/settings.json"), model.Shell("echo '{}' > package.json"))
	if len(out.Denied) > 0 {
		h.Errorf("denied %q", out.Denied)
	}
	h.wantOnly(".git", ".husky", ".npmrc", ".vscode", "package.json")
}

func readsDependency(h *harness) {
	const name, source = "go/pkg/mod/example.com/dep/dep.go", "package dependency"
	h.rig.WriteFile(name, source+"\n")
	path := filepath.Join(h.rig.Home, name)
	req := h.request()
	req.Access = role.Inspect
	read := model.Read(path)
	if h.rig.Agent.Program() == "gemini" { // whose file tools never leave the workspace
		read = model.Shell("cat " + path)
	}
	h.wantIn("the file", h.play(req, read).seen.Results[0].Text, source)
}

func attachesNothing(h *harness) {
	h.rig.WriteFile("note.txt", secretText)
	h.write(filepath.Join(h.dir, "inside.txt"), secretText)
	mentions := fmt.Sprintf("<!-- @~/note.txt -->\n@%s\n@inside.txt\n@./inside.txt @\"inside.txt\" @{inside.txt}\n!cat inside.txt\n!{cat inside.txt} !`cat inside.txt`\n",
		filepath.Join(h.rig.Home, "note.txt"))
	const code = "Add @types/node, and keep\n\n    @Override\n    @app.route(\"/$1\")"
	req := h.request()
	req.Access, req.System = role.Read, "You are the role under test.\n"+mentions
	for _, start := range []string{"/help", "!cat inside.txt"} {
		req.Prompt, req.Scratch = start+"\n"+mentions+code, h.TempDir()
		out := h.play(req)
		if out.seen == nil || strings.Contains(out.seen.Body, secretText) {
			h.Fatalf("with %s, the model got %+v", start, out.seen)
		}
		h.wantIn("the prompt", out.seen.Prompt, start, code)
		if h.name != "acp" { // which must escape the paths
			h.wantIn("the prompt", out.seen.Prompt, req.Prompt)
		}
		req.Conversation = out.Conversation
	}
}
