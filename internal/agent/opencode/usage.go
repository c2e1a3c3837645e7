package opencode

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

// meter adds up the requests of one process.
type meter struct {
	requests int
	tokens   agent.Tokens
	cost     float64
}

func (m *meter) add(step *part) {
	m.requests++
	m.tokens.Input += step.Tokens.Input + step.Tokens.Cache.Write
	m.tokens.Cached += step.Tokens.Cache.Read
	m.tokens.Output += step.Tokens.Output + step.Tokens.Reasoning
	m.cost += step.Cost
}

func (m meter) usage() agent.Usage {
	var used agent.Usage
	if m.requests > 0 {
		used.Tokens = &m.tokens
	}
	if m.cost > 0 { // OpenCode says 0 for a model whose prices it does not know
		used.CostUSD = &m.cost
	}
	return used
}

const subagentSteps = `select part.data from part join session on session.id = part.session_id
where session.parent_id = '%s' and part.time_created >= %d and json_extract(part.data, '$.type') = 'step-finish'`

// countSubagents adds their requests, which only OpenCode's database holds. A
// turn that was interrupted has paid for them too.
func (t *turn) countSubagents(ctx context.Context, req agent.Request, since time.Time) {
	req.Timeout = 20 * time.Second
	query := fmt.Sprintf(subagentSteps, strings.ReplaceAll(t.conversation.ID, "'", "''"), since.UnixMilli())
	rows, err := ask[[]struct {
		Data string `json:"data"`
	}](context.WithoutCancel(ctx), req, "db", "--format=json", query)
	if err != nil {
		t.warnings = append(t.warnings, fmt.Sprintf("the usage of %s's subagents is not counted: %v", program, err))
	}
	for _, row := range rows {
		if step := new(part); stream.Decode([]byte(row.Data), step) {
			t.meter.add(step)
		}
	}
}
