package command

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/role"
)

const protocolVersion = 1

// input is what the program reads. Its fields are a public contract.
type input struct {
	Protocol     int             `json:"protocol"`
	Run          string          `json:"run"`
	Step         string          `json:"step"`
	Role         string          `json:"role"`
	Task         *agent.Task     `json:"task,omitempty"`
	Attempt      int             `json:"attempt,omitempty"`
	Writes       []string        `json:"writes"`
	Tier         role.Tier       `json:"tier"`
	Model        string          `json:"model"`
	Conversation string          `json:"conversation"`
	System       string          `json:"system"`
	Prompt       string          `json:"prompt"`
	Inputs       string          `json:"inputs"`
	Schema       json.RawMessage `json:"schema"`
}

func newInput(req agent.Request) input {
	in := input{
		Protocol: protocolVersion,
		Run:      req.Run, Step: req.Step, Role: req.Role,
		Writes: append([]string{}, req.Writes...),
		Tier:   req.Tier, Model: req.Model, Conversation: req.Conversation.ID,
		System: req.System, Prompt: req.Prompt, Inputs: req.Inputs, Schema: req.Schema,
	}
	if req.Task != nil {
		in.Task, in.Attempt = req.Task, max(req.Attempt, 1)
	}
	return in
}

// output is what the program prints last. Its fields are a public contract.
type output struct {
	Result       json.RawMessage `json:"result"`
	Conversation string          `json:"conversation"`
	Usage        usage           `json:"usage"`
	Error        *failure        `json:"error"`
}

// parseOutput's error completes a sentence about the line.
func parseOutput(line []byte) (*output, error) {
	if !bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) {
		return nil, fmt.Errorf("is not a JSON object: %s", stream.Brief(string(line)))
	}
	var out output
	if err := json.Unmarshal(line, &out); err != nil {
		return nil, fmt.Errorf("does not follow the protocol: %w", err)
	}
	return &out, nil
}

func (o *output) result() string {
	if string(o.Result) == "null" {
		return ""
	}
	return string(o.Result)
}

// final tells the protocol's last line from a program's own JSON logging.
func (o *output) final() bool { return o.result() != "" || o.Error != nil }

// onlyProtocol reports whether line has the protocol's keys and no other, and
// its result, if any, is an object.
func onlyProtocol(line []byte) bool {
	var keys struct {
		Result                     map[string]json.RawMessage
		Conversation, Usage, Error json.RawMessage
	}
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	return decoder.Decode(&keys) == nil
}

type usage struct {
	Input   *float64 `json:"input_tokens"`
	Cached  *float64 `json:"cached_tokens"` // not part of Input
	Output  *float64 `json:"output_tokens"`
	CostUSD *float64 `json:"cost_usd"`
}

// convert takes negative amounts for zero, so that no turn adds to a budget.
func (u usage) convert() agent.Usage {
	var converted agent.Usage
	if u.CostUSD != nil {
		converted.CostUSD = new(max(*u.CostUSD, 0))
	}
	if u.Input != nil || u.Cached != nil || u.Output != nil {
		converted.Tokens = &agent.Tokens{Input: count(u.Input), Cached: count(u.Cached), Output: count(u.Output)}
	}
	return converted
}

func count(n *float64) int64 {
	if n == nil {
		return 0
	}
	return agent.TokenCount(*n)
}

type failure struct {
	Kind     agent.FailureKind `json:"kind"`
	Message  string            `json:"message"`
	ResetsAt string            `json:"resets_at"`
}

func (f *failure) convert() *agent.Failure {
	converted := &agent.Failure{Kind: f.Kind, Message: cmp.Or(f.Message, "the agent gave no reason")}
	switch f.Kind {
	case agent.Auth, agent.Transient, agent.Offline, agent.Overflow, agent.Lost:
	case agent.Limit:
		// A limit whose end cannot be read is still a limit.
		converted.ResetsAt, _ = time.Parse(time.RFC3339, f.ResetsAt)
	default:
		converted.Kind = agent.Crash
	}
	return converted
}
