package acp

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/agent"
)

func TestErrorsHaveKinds(t *testing.T) {
	for refusal, want := range map[string]agent.Failure{
		`"code":-32000,"message":"Log in"`:                                                       {Kind: agent.Auth, Message: "Run scripted login"},
		`"code":401,"message":"no"`:                                                              {Kind: agent.Auth, Message: "401"},
		`"code":429,"message":"slow down"`:                                                       {Kind: agent.Transient, Message: "429"},
		`"code":429,"message":"You have exhausted your daily quota"`:                             {Kind: agent.Limit},
		`"code":429,"message":"Please retry in 3h2m"`:                                            {Kind: agent.Limit},
		`"code":400,"message":"The input token count (9) exceeds the maximum"`:                   {Kind: agent.Overflow},
		`"code":400,"message":"bad field authentication"`:                                        {Kind: agent.Crash, Message: "bad field"},
		`"code":500,"message":"fetch failed"`:                                                    {Kind: agent.Offline},
		`"code":-32603,"message":"API Error: 529 busy"`:                                          {Kind: agent.Transient},
		`"code":-32603,"message":"Internal","data":{"errorKind":"rate_limit"}`:                   {Kind: agent.Transient},
		`"code":-32603,"message":"Internal","data":{"codex_error_info":"usage_limit_exceeded"}`:  {Kind: agent.Limit},
		`"code":-32603,"message":"Internal","data":{"errorName":"ContextOverflowError"}`:         {Kind: agent.Overflow},
		`"code":-32603,"message":"Internal","data":{"details":"line 401 of a file is too long"}`: {Kind: agent.Crash, Message: "line 401"},
	} {
		p := play(t.Context(), request(t), `begin; refuse '{`+refusal+`}'; cat`)
		p.wantFailure(t, want.Kind, want.Message)
		if p.Conversation.ID != "" {
			t.Errorf("%s left a conversation that may lack the instructions", refusal)
		}
	}
}

func TestTurnsThatFail(t *testing.T) {
	const load = `greet '{"loadSession":true}'; take; `
	continued := func(r *agent.Request) { r.Conversation.ID = "s1" }
	for name, tc := range map[string]struct {
		script string
		adjust func(*agent.Request)
		kind   agent.FailureKind
		words  string
	}{
		"not ACP":         {`echo 'unknown flag' >&2; exit 2`, nil, agent.Crash, "exited with code 2: unknown flag"},
		"gone midway":     {`begin; say half`, nil, agent.Crash, "ended without a result"},
		"other version":   {`take; answer '{"protocolVersion":7}'; cat`, nil, agent.Crash, "version 7"},
		"out of tokens":   {`begin; answer '{"stopReason":"max_tokens"}'; cat`, nil, agent.Overflow, ""},
		"refusal":         {`begin; answer '{"stopReason":"refusal"}'; cat`, nil, agent.Crash, "refused"},
		"cannot load":     {`greet '{}'; cat`, continued, agent.Lost, ""},
		"unknown session": {load + `refuse '{"code":-32603,"message":"which?"}'; cat`, continued, agent.Lost, "which?"},
		"logged out":      {load + `refuse '{"code":-32000,"message":"who?"}'; cat`, continued, agent.Auth, "who?"},
		"stall":           {`begin; cat`, func(r *agent.Request) { r.Idle = 200 * time.Millisecond }, agent.Transient, "printed nothing"},
		"submit unused": {`begin; finish; cat`, func(r *agent.Request) {
			r.Submit = func() (agent.Endpoint, error) { return agent.Endpoint{URL: "url", Reached: new(atomic.Bool)}, nil }
		}, agent.Crash, "submit tool"},
	} {
		t.Run(name, func(t *testing.T) {
			req := request(t)
			if tc.adjust != nil {
				tc.adjust(&req)
			}
			play(t.Context(), req, tc.script).wantFailure(t, tc.kind, tc.words)
		})
	}
}

func TestMissingProgramIsACrash(t *testing.T) {
	_, err := New([]string{"no-such-agent"}).Run(t.Context(), request(t))
	played{err: err}.wantFailure(t, agent.Crash, "no-such-agent")
}
