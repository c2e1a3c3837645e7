package gemini

import (
	"path/filepath"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

const (
	trustFile = "trustedFolders.json"
	// hooksFile is where Gemini notes each project's hooks that it has warned of.
	hooksFile = "trusted_hooks.json"
)

// trustFor returns the turn's list of trusted folders, given the user's. Gemini
// takes no turn in any other, so the workspace is on it unless the user has
// said not to trust the project.
func trustFor(req agent.Request, usersFile string) (object, error) {
	rules, err := readObject(usersFile)
	if err != nil {
		return nil, err
	}
	for _, checkout := range req.Checkouts() {
		rule := ruleFor(checkout, rules)
		if get[string](rules, rule) == "DO_NOT_TRUST" {
			return nil, stream.Fail(agent.Crash, "%s says not to trust %s: run %s there and use /permissions, or choose another agent",
				usersFile, rule, program)
		}
		if rule != "" {
			break
		}
	}
	trusted := object{}
	set(trusted, "TRUST_FOLDER", req.Dir)
	return trusted, nil
}

// ruleFor returns the longest path among rules that covers dir, or "".
func ruleFor(dir string, rules object) (longest string) {
	for path := range rules {
		covered := path
		if get[string](rules, path) == "TRUST_PARENT" {
			covered = filepath.Dir(path)
		}
		if stream.Contains(covered, dir) && len(path) > len(longest) {
			longest = path
		}
	}
	return longest
}
