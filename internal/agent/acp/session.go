package acp

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

// session is tewake's side of the exchange with one process.
type session struct {
	link    *link
	turn    *turn
	req     agent.Request
	program string

	hello    sdk.InitializeResponse
	endpoint agent.Endpoint // zero for an agent that cannot use it
}

// opened is the answer to both session/new and session/load.
type opened struct {
	ID      sdk.SessionId `json:"sessionId"`
	Options []struct {
		ID       sdk.SessionConfigId             `json:"id"`
		Category sdk.SessionConfigOptionCategory `json:"category"`
	} `json:"configOptions"`
	Models json.RawMessage `json:"models"` // of an agent that has setModel
}

// setModel is the protocol's older way to choose a model, which the SDK lacks.
const setModel = "session/set_model"

// take carries out the turn. The error is errGone, or as for agent.Agent's Run.
func (s *session) take() error {
	if err := s.greet(); err != nil {
		return err
	}
	o, err := s.open()
	if err != nil {
		return err
	}
	if err := s.chooseModel(o); err != nil {
		return err
	}
	s.turn.start(o.ID, s.hello.AgentCapabilities.LoadSession)
	end, err := ask[sdk.PromptResponse](s.link, sdk.AgentMethodSessionPrompt,
		sdk.PromptRequest{SessionId: o.ID, Prompt: []sdk.ContentBlock{sdk.TextBlock(literal(s.prompt(), s.req.Dir))}})
	if err != nil {
		return s.failure(err)
	}
	s.turn.finish(end.Usage)
	switch {
	case end.StopReason == sdk.StopReasonMaxTokens:
		return stream.Fail(agent.Overflow, "%s ran out of tokens", s.program)
	case end.StopReason == sdk.StopReasonRefusal:
		return stream.Fail(agent.Crash, "%s refused the request", s.program)
	case s.endpoint.Reached != nil && !s.endpoint.Reached.Load():
		return stream.NoSubmit(s.program, "")
	}
	return nil
}

func (s *session) greet() (err error) {
	s.hello, err = ask[sdk.InitializeResponse](s.link, sdk.AgentMethodInitialize, sdk.InitializeRequest{ProtocolVersion: sdk.ProtocolVersionNumber})
	switch {
	case err != nil:
		return s.failure(err)
	case s.hello.ProtocolVersion != sdk.ProtocolVersionNumber:
		return stream.Fail(agent.Crash, "%s speaks version %d of ACP, and tewake version %d: update the older of the two",
			s.program, s.hello.ProtocolVersion, sdk.ProtocolVersionNumber)
	case s.hello.AgentCapabilities.McpCapabilities.Http:
		s.endpoint, err = s.req.Submit()
	}
	return err
}

func (s *session) open() (opened, error) {
	can := s.hello.AgentCapabilities
	params := sdk.NewSessionRequest{Cwd: s.req.Dir, McpServers: []sdk.McpServer{}}
	if s.endpoint.URL != "" {
		params.McpServers = append(params.McpServers, sdk.McpServer{Http: &sdk.McpServerHttpInline{
			Name: agent.SubmitServer, Url: s.endpoint.URL,
			Headers: []sdk.HttpHeader{{Name: "Authorization", Value: "Bearer " + s.endpoint.Token}},
		}})
	}
	if can.SessionCapabilities.AdditionalDirectories != nil && s.req.Inputs != "" {
		params.AdditionalDirectories = []string{s.req.Inputs}
	}
	if can.SessionCapabilities.SystemPrompt != nil && s.req.System != "" {
		params.SystemPrompt = &sdk.SystemPrompt{Mode: sdk.SystemPromptModeAppend, Content: []sdk.ContentBlock{sdk.TextBlock(s.req.System)}}
	}
	if s.req.Conversation.ID != "" {
		return s.load(params)
	}
	o, err := ask[opened](s.link, sdk.AgentMethodSessionNew, params)
	if err != nil {
		return o, s.failure(err)
	}
	return o, nil
}

func (s *session) load(like sdk.NewSessionRequest) (opened, error) {
	if !s.hello.AgentCapabilities.LoadSession {
		return opened{}, stream.Fail(agent.Lost, "%s cannot continue a conversation", s.program)
	}
	id := sdk.SessionId(s.req.Conversation.ID)
	o, err := ask[opened](s.link, sdk.AgentMethodSessionLoad, sdk.LoadSessionRequest{
		SessionId: id, Cwd: like.Cwd, McpServers: like.McpServers,
		AdditionalDirectories: like.AdditionalDirectories, SystemPrompt: like.SystemPrompt,
	})
	if err != nil {
		err = s.failure(err)
		// Agents agree on no code for an unknown session.
		if failure, ok := errors.AsType[*agent.Failure](err); ok && failure.Kind == agent.Crash {
			failure.Kind = agent.Lost
		}
	}
	o.ID = id
	return o, err
}

func (s *session) chooseModel(o opened) (err error) {
	if s.req.Model == "" {
		return nil
	}
	var option sdk.SessionConfigId
	for _, offered := range o.Options {
		if offered.Category == sdk.SessionConfigOptionCategoryModel {
			option = cmp.Or(option, offered.ID)
		}
	}
	switch {
	case option != "":
		_, err = ask[json.RawMessage](s.link, sdk.AgentMethodSessionSetConfigOption,
			sdk.SetSessionConfigOptionValueId{SessionId: o.ID, ConfigId: option, Value: sdk.SessionConfigValueId(s.req.Model)})
	case o.Models != nil && string(o.Models) != "null":
		_, err = ask[json.RawMessage](s.link, setModel, struct {
			Session sdk.SessionId `json:"sessionId"`
			Model   string        `json:"modelId"`
		}{o.ID, s.req.Model})
	default:
		s.turn.warn(s.program + " offers no choice of model through ACP, so " + s.req.Model + " was not asked for: name it in the agent's arguments")
	}
	if err == nil {
		return nil
	}
	err = s.failure(err)
	if failure, ok := errors.AsType[*agent.Failure](err); ok {
		failure.Message = "choose the model " + s.req.Model + ": " + failure.Message
	}
	return err
}

// prompt adds to the request what this agent cannot be given in another way.
func (s *session) prompt() string {
	var parts []string
	if s.hello.AgentCapabilities.SessionCapabilities.SystemPrompt == nil && s.req.Conversation.ID == "" && s.req.System != "" {
		parts = append(parts, s.req.System)
	}
	parts = append(parts, s.req.Prompt)
	if s.endpoint.URL == "" {
		parts = append(parts, "You have no submit tool. Instead, make your last message one JSON object that fits this schema, with no other text:", string(s.req.Schema))
	}
	return strings.Join(parts, "\n\n")
}

// failure reads an error of ask. Only the agent knows how to log in to it.
func (s *session) failure(err error) error {
	refusal, ok := errors.AsType[*sdk.RequestError](err)
	if !ok {
		return err
	}
	failure := classify(refusal)
	if methods := s.hello.AuthMethods; failure.Kind == agent.Auth && len(methods) > 0 && methods[0].Agent != nil && methods[0].Agent.Description != nil {
		failure.Message += " (" + s.program + " suggests: " + *methods[0].Agent.Description + ")"
	}
	return failure
}
