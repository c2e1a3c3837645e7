package copilot

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/role"
)

// A role's instructions are the one custom agent of a plugin, which is how
// Copilot takes them from outside the user's settings and the workspace.
const (
	pluginName = "tewake"
	roleName   = "role"
	roleHeader = "---\nname: " + roleName + "\ndescription: The role of this turn\ndisable-model-invocation: true\n---\n"
)

// readerHooks refuses git's --output, with which a command that Copilot takes
// to be read-only writes a file.
//
//go:embed reader-hooks.json
var readerHooks string

// scratch is the turn's private folder, with what Copilot is given and what it records.
type scratch string

func (s scratch) plugin() string { return filepath.Join(string(s), "plugin") }
func (s scratch) mcp() string    { return filepath.Join(string(s), "mcp.json") }
func (s scratch) usage() string  { return filepath.Join(string(s), "usage.json") }
func (s scratch) logs() string   { return filepath.Join(string(s), "logs") }

type mcpConfig[Server any] struct {
	Servers map[string]Server `json:"mcpServers"`
}

type httpServer struct {
	Type    string            `json:"type"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
}

func (s scratch) prepare(req agent.Request) error {
	endpoint, err := req.Submit()
	if err != nil {
		return err
	}
	servers, err := json.Marshal(mcpConfig[httpServer]{Servers: map[string]httpServer{
		agent.SubmitServer: {Type: "http", URL: endpoint.URL, Headers: map[string]string{"Authorization": "Bearer " + endpoint.Token}},
	}})
	if err != nil {
		return err
	}
	agents := filepath.Join(s.plugin(), "agents")
	if err := os.MkdirAll(agents, 0o700); err != nil {
		return err
	}
	files := map[string]string{
		s.mcp():                                  string(servers),
		filepath.Join(s.plugin(), "plugin.json"): `{"name":"` + pluginName + `"}`,
		filepath.Join(agents, roleName+".agent.md"): roleHeader + req.System,
	}
	if req.Access != role.Write {
		files[filepath.Join(s.plugin(), "hooks.json")] = readerHooks
	}
	for path, text := range files {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// total returns the tokens of the whole conversation, or nil if Copilot was
// killed before it could write them down.
func (s scratch) total() *agent.Tokens {
	models := readJSON[struct {
		Models map[string]struct {
			Usage struct {
				Input  int64 `json:"inputTokens"` // with the cached ones
				Cached int64 `json:"cacheReadTokens"`
				Output int64 `json:"outputTokens"`
			} `json:"usage"`
		} `json:"modelMetrics"`
	}](s.usage()).Models
	if len(models) == 0 {
		return nil
	}
	var total agent.Tokens
	for _, model := range models {
		total.Input += model.Usage.Input - model.Usage.Cached
		total.Cached += model.Usage.Cached
		total.Output += model.Usage.Output
	}
	return &total
}

// refusal is a failed request, as Copilot logs it. No event has its Retry-After.
type refusal struct {
	at   time.Time
	wait time.Duration // zero if the provider named none
}

func (s scratch) lastRefusal() (last refusal) {
	logs, _ := os.ReadDir(s.logs()) // without a log, the wait is unknown
	for _, log := range logs {
		data, _ := os.ReadFile(filepath.Join(s.logs(), log.Name()))
		for line := range bytes.Lines(data) {
			head, details, _ := bytes.Cut(line, []byte(" Model provider request failed "))
			stamp, _, _ := bytes.Cut(head, []byte(" "))
			var fields struct {
				Wait int64 `json:"retry_after_ms"`
			}
			if at, err := time.Parse(time.RFC3339, string(stamp)); err == nil && stream.Decode(details, &fields) && !at.Before(last.at) {
				last = refusal{at, time.Duration(fields.Wait) * time.Millisecond}
			}
		}
	}
	return last
}
