package opencode

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/role"
)

const (
	// contentVar holds settings for one process, which outrank the user's files.
	contentVar = "OPENCODE_CONFIG_CONTENT"
	// scratchVar spares the scratch folder's path from being escaped as JSON.
	scratchVar = "TEWAKE_SCRATCH"

	roleAgent     = "tewake"
	explorerAgent = "tewake-explorer"
	submitTool    = agent.SubmitServer + "_" + agent.SubmitTool

	systemFile, tokenFile, readerFile = "system.md", "token", "reader.sh"
)

//go:embed reader.sh
var readerScript []byte

// launch returns the process for a turn. A conversation keeps no settings, so
// every turn passes them all.
func launch(req agent.Request, user userConfig) (stream.Process, error) {
	endpoint, err := req.Submit()
	if err != nil {
		return stream.Process{}, err
	}
	granted := grantsFor(req.Access, req.Abilities, req.Tools)
	system := req.System
	if granted.needsReader() {
		system += "\n\nThe bash tool takes one plain command a call, with no pipe, redirection or variable. It allows: " +
			strings.Join(granted["bash"], ", ")
	}
	if err := errors.Join(
		os.WriteFile(filepath.Join(req.Scratch, systemFile), []byte(system), 0o600),
		os.WriteFile(filepath.Join(req.Scratch, tokenFile), []byte(endpoint.Token), 0o600),
		os.WriteFile(filepath.Join(req.Scratch, readerFile), readerScript, 0o700),
	); err != nil {
		return stream.Process{}, err
	}
	content, err := layOver(proc.Getenv(req.Env, contentVar), settingsFor(req, user, granted, endpoint.URL))
	if err != nil {
		return stream.Process{}, err
	}

	// The log alone tells of retries, compaction and MCP servers. Without a
	// title, a further request asks the model for one.
	args := []string{program, "run", "--format=json", "--print-logs", "--log-level=INFO", "--agent=" + roleAgent,
		"--title=" + strings.TrimSpace("tewake "+req.Run+" "+req.Step)}
	if req.Model != "" {
		args = append(args, "--model="+req.Model)
	}
	if req.Conversation.ID != "" {
		args = append(args, "--session="+req.Conversation.ID)
	}
	return stream.Process{
		Args:  append(args, req.Args...),
		Env:   append(stream.DirectLoopback(proc.Without(req.Env, contentVar)), contentVar+"="+content, scratchVar+"="+req.Scratch),
		Stdin: req.Prompt,
	}, nil
}

type settings struct {
	Agents  map[string]agentSettings  `json:"agent"`
	Servers map[string]serverSettings `json:"mcp"`
	Shell   string                    `json:"shell,omitempty"`
	// Snapshot would keep a second history of the workspace in the user's data folder.
	Snapshot bool `json:"snapshot"`
}

type agentSettings struct {
	model
	Mode        string `json:"mode"`
	Description string `json:"description,omitempty"`
	Prompt      string `json:"prompt,omitempty"`
	Permission  rules  `json:"permission"`
}

type serverSettings struct {
	Enabled bool              `json:"enabled"`
	Type    string            `json:"type,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	OAuth   *bool             `json:"oauth,omitempty"`
}

// settingsFor defines agents of tewake's own, since the rules of an existing
// one would be merged with the user's in an order that tewake cannot choose.
func settingsFor(req agent.Request, user userConfig, granted grants, submitURL string) settings {
	// OpenCode tells the model to keep temporary files in the first of these.
	folders := []string{filepath.Join(cmp.Or(proc.Getenv(req.Env, "TMPDIR"), "/tmp"), program)}
	if req.Inputs != "" {
		folders = append(folders, req.Inputs)
	}
	usersRules := slices.Concat(outsideRules(req), user.rules())
	permission := granted.within(usersRules, folders)
	permission.add(rule{submitTool, "*", allow})
	s := settings{
		Agents: map[string]agentSettings{
			roleAgent: {model: user.Agents[user.usual()].model, Mode: "primary", Prompt: scratchFile(systemFile), Permission: permission},
		},
		Servers: map[string]serverSettings{agent.SubmitServer: {
			Enabled: true, Type: "remote", URL: submitURL, OAuth: new(false),
			Headers: map[string]string{"Authorization": "Bearer " + scratchFile(tokenFile)},
		}},
	}
	if slices.Contains(req.Abilities, role.Delegate) {
		// A subagent inherits none of its parent's rules.
		s.Agents[explorerAgent] = agentSettings{
			model: user.Agents["explore"].model, Mode: "subagent",
			Description: "Searches and reads the project's files to answer one question. It changes nothing.",
			Permission:  grantsFor(role.Read, nil, nil).within(usersRules, folders),
		}
	}
	for name := range user.Servers {
		if name != agent.SubmitServer && !granted.uses(name) {
			s.Servers[name] = serverSettings{}
		}
	}
	if granted.needsReader() {
		s.Shell = filepath.Join(req.Scratch, readerFile)
	}
	return s
}

// outsideRules open the paths beyond the workspace where the sandbox decides about them.
// The user's own rules come later, and so outrank them.
func outsideRules(req agent.Request) rules {
	if !req.Sandbox.Confines() {
		return nil
	}
	open := rules{{outside, "*", allow}}
	for _, checkout := range stream.OffLimits(req) {
		open = append(open, rule{outside, checkout + "/*", deny})
	}
	return open
}

// scratchFile is what OpenCode replaces by the file's text.
func scratchFile(name string) string { return "{file:{env:" + scratchVar + "}/" + name + "}" }

// layOver returns s as JSON, with what the user has in contentVar.
func layOver(usersContent string, s settings) (string, error) {
	own, err := json.Marshal(s)
	if err != nil || usersContent == "" {
		return string(own), err
	}
	const depth = 3 // reaches a server's "enabled", and keeps the order of the user's rules
	if !json.Valid([]byte(usersContent)) {
		return "", stream.Fail(agent.Crash, "%s is not plain JSON, so tewake cannot add to it: remove its comments and trailing commas", contentVar)
	}
	return string(merge([]byte(usersContent), own, depth)), nil
}

// merge joins two JSON objects down to depth. Elsewhere over wins.
func merge(under, over json.RawMessage, depth int) json.RawMessage {
	var all, added map[string]json.RawMessage
	if depth == 0 || json.Unmarshal(under, &all) != nil || json.Unmarshal(over, &added) != nil || all == nil {
		return over
	}
	for key, value := range added {
		all[key] = merge(all[key], value, depth-1)
	}
	joined, _ := json.Marshal(all) // its parts were decoded from JSON
	return joined
}
