package submit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tewake/tewake/internal/agent"
)

const description = "Hand in the result of your work. Call it when you have finished, then end your turn. " +
	"Only what you pass here is read. A later call replaces an earlier one."

// Slot holds one turn's result. It is safe for concurrent use.
type Slot struct {
	server   *Server
	schema   json.RawMessage
	resolved *jsonschema.Resolved

	mu       sync.Mutex
	endpoint agent.Endpoint
	closed   bool
	accepted json.RawMessage // the last valid submission
	refused  error           // why the last invalid one was
}

// Endpoint starts serving the tool for this turn, and returns the same address
// and token until Close.
func (sl *Slot) Endpoint() (agent.Endpoint, error) {
	sl.mu.Lock()
	defer sl.mu.Unlock()
	if sl.closed {
		return agent.Endpoint{}, errors.New("serve the submit tool: the turn is over")
	}
	if sl.endpoint.Token == "" {
		endpoint, err := sl.server.admit(sl.handler())
		if err != nil {
			return agent.Endpoint{}, fmt.Errorf("serve the submit tool: %w", err)
		}
		sl.endpoint = endpoint
	}
	return sl.endpoint, nil
}

// Result returns the last valid submission or, without one, the agent's final
// message if that is JSON which fits the schema, bare or in one code fence.
// The text of the error is written for the model.
func (sl *Slot) Result(final string) (json.RawMessage, error) {
	sl.mu.Lock()
	defer sl.mu.Unlock()
	if sl.accepted != nil {
		return sl.accepted, nil
	}
	if text := unfence(final); strings.HasPrefix(text, "{") || json.Valid([]byte(text)) {
		return validate(sl.resolved, []byte(text))
	}
	switch {
	case sl.refused != nil:
		return nil, fmt.Errorf("your call of the submit tool was refused: %w", sl.refused)
	case sl.endpoint.Token != "":
		return nil, errors.New("no result arrived: call the submit tool with your result")
	default:
		return nil, errors.New("no result arrived: give one JSON object that fits the schema; a program prints it as the \"result\" of its last line")
	}
}

// Close makes the turn's token worthless. Result still works.
func (sl *Slot) Close() {
	sl.mu.Lock()
	defer sl.mu.Unlock()
	sl.closed = true
	sl.server.revoke(sl.endpoint.Token)
}

func (sl *Slot) handler() http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: agent.SubmitServer, Version: "1"}, &mcp.ServerOptions{
		// The list of tools never changes, so no client needs to listen for that.
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	server.AddTool(&mcp.Tool{Name: agent.SubmitTool, Description: description, InputSchema: sl.schema}, sl.call)
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless:    true,
		JSONResponse: true,
		// Well above MaxResult, so that the model is told of the limit in words.
		MaxRequestBodyBytes: 8 * MaxResult,
	})
}

func (sl *Slot) call(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	arguments := req.Params.Arguments
	if len(arguments) == 0 {
		arguments = json.RawMessage("{}")
	}
	result, err := validate(sl.resolved, arguments)

	sl.mu.Lock()
	defer sl.mu.Unlock()
	text := "Accepted. End your turn now."
	if err != nil {
		sl.refused = err
		text = fmt.Sprintf("Refused: %v. Correct it and call submit again.", err)
	} else {
		sl.accepted = result
	}
	return &mcp.CallToolResult{IsError: err != nil, Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil
}
