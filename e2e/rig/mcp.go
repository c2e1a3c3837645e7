package rig

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Definition is what an MCP server's lookup tool answers.
const Definition = "the definition from the user's server"

// MCP stands for an MCP server of the user's. Its one tool is lookup.
type MCP struct {
	URL      string
	Requests atomic.Int64 // of any kind
	Calls    atomic.Int64 // of the tool
}

// StartMCP serves on loopback until the test ends.
func StartMCP(t testing.TB) *MCP {
	m := &MCP{}
	server := mcp.NewServer(&mcp.Implementation{Name: "dictionary", Version: "1"}, nil)
	server.AddTool(&mcp.Tool{Name: "lookup", Description: "Look a word up.", InputSchema: map[string]string{"type": "object"}},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			m.Calls.Add(1)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: Definition}}}, nil
		})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.Requests.Add(1)
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(listener.Close)
	m.URL = listener.URL
	return m
}

// JSON returns the server's entry for Claude Code's mcpServers.
func (m *MCP) JSON() string { return fmt.Sprintf(`{"type":"http","url":%q}`, m.URL) }
