package command

import (
	"encoding/json"
	"testing"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/agenttest"
)

func FuzzOutput(f *testing.F) {
	f.Add(`{"result": {"summary": "a"}, "conversation": "c", "usage": {"input_tokens": 1e19, "output_tokens": -1, "cost_usd": 0.01}}`)
	f.Add(`{"error": {"kind": "limit", "message": "a", "resets_at": "2027-01-01T00:00:00+24:00"}}`)
	f.Add(`{"error": {"kind": "other"}, "result": null}`)
	f.Fuzz(func(t *testing.T, line string) {
		program{}.Describe([]byte(line))
		out, err := parseOutput([]byte(line))
		if err != nil {
			return
		}
		if result := out.result(); result != "" && !json.Valid([]byte(result)) {
			t.Errorf("the result of %s is %s", line, result)
		}
		if out.Error != nil {
			err = out.Error.convert()
		}
		agenttest.Storable(t, agent.Response{Usage: out.Usage.convert()}, err)
	})
}
