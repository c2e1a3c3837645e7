package config

import (
	"os"
	"path/filepath"
	"strings"
)

// Sandbox widens the sandbox or turns it off. Its paths are absolute.
type Sandbox struct {
	Off   bool     `json:"-"`
	Write []string `json:"write,omitempty" jsonschema:"Further files and folders that agents and checks may change. Each begins with / or ~/."`
	Read  []string `json:"read,omitempty" jsonschema:"Stores of credentials that they may read. Each begins with / or ~/."`
	Env   []string `json:"env,omitempty" jsonschema:"Agents' API keys that checks, set-up and hooks get too, by the variable's name."`
	// SharePorts is for programs that the port filter disturbs.
	SharePorts bool `json:"share_ports,omitempty" jsonschema:"Leave ports as they are, and run a check again if it may have met another workspace's server."`
}

func (s *Sandbox) decode(n node) error {
	if n.kind != scalar {
		return n.decode(fields{
			"write": into(&s.Write, listOf(machinePath)),
			"read":  into(&s.Read, listOf(machinePath)),
			"env":   into(&s.Env, listOf(variable)),

			"share_ports": into(&s.SharePorts, boolean),
		})
	}
	isOn, err := boolean(n)
	if err != nil {
		return n.mustBe("off, or keys with values", `Write "sandbox: off", or as in sandbox: {write: ["~/.cache/my-tool"]}.`)
	}
	s.Off = !isOn
	return nil
}

// machinePath reads a path that begins at the root or at the home folder.
func machinePath(n node) (string, error) {
	const remedy = `Begin it with / or ~/ and put it in quotes, as in "~/.cache/my-tool". A folder includes all that is in it.`
	if n.kind == null { // which is how YAML reads a bare ~
		return "", n.mustBe("a path", remedy)
	}
	path, err := name(n)
	if err != nil {
		return "", err
	}
	for _, prefix := range []string{"~", "～", "$HOME", "${HOME}"} {
		if rest, ok := strings.CutPrefix(path+"/", prefix+"/"); ok {
			path = os.Getenv("HOME") + "/" + rest
		}
	}
	if !filepath.IsAbs(path) || strings.Contains(path, "*") {
		return "", n.mustBe("a full path with no pattern", remedy)
	}
	return filepath.Clean(path), nil
}
