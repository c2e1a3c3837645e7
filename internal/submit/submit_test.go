package submit

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tewake/tewake/internal/agent"
)

const schema = `{"type":"object","properties":{"summary":{"type":"string"}},"required":["summary"]}`

func open(t *testing.T, s *Server) *Slot {
	t.Helper()
	slot, err := s.Open(json.RawMessage(schema))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return slot
}

func endpointOf(t *testing.T, slot *Slot) agent.Endpoint {
	t.Helper()
	endpoint, err := slot.Endpoint()
	if err != nil {
		t.Fatal(err)
	}
	return endpoint
}

type bearer string

func (token bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(r)
}

// call submits as an agent would, and returns what the model is told.
func call(t *testing.T, slot *Slot, arguments string) (said string, refused bool) {
	t.Helper()
	endpoint := endpointOf(t, slot)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{
		Endpoint: endpoint.URL, HTTPClient: &http.Client{Transport: bearer(endpoint.Token)},
	}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: agent.SubmitTool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		t.Fatal(err)
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

func TestLastValidSubmissionOfEachTurnCounts(t *testing.T) {
	var s Server
	first, second := open(t, &s), open(t, &s)
	call(t, first, `{"summary":"draft"}`)
	call(t, first, `{"summary":"first"}`)
	call(t, second, `{"summary":"second"}`)
	call(t, first, `{}`)
	first.Close()
	for slot, want := range map[*Slot]string{first: `{"summary":"first"}`, second: `{"summary":"second"}`} {
		if got, err := slot.Result(`{"summary":"final"}`); err != nil || string(got) != want {
			t.Errorf("Result = %s, %v; want %s", got, err, want)
		}
	}
}

func TestMismatchIsExplained(t *testing.T) {
	for name, tc := range map[string]struct{ arguments, want string }{
		"missing":   {`{}`, `missing properties: ["summary"]`},
		"mistyped":  {`{"summary":["` + strings.Repeat("x", 50_000) + `"]}`, `want "string"`},
		"too large": {`{"summary":"` + strings.Repeat("x", MaxResult) + `"}`, "limit of 1 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			slot := open(t, new(Server))
			if said, refused := call(t, slot, tc.arguments); !refused || !strings.Contains(said, tc.want) || len(said) > 2*maxReason {
				t.Errorf("refused: %v, with %.300q", refused, said)
			}
			for _, final := range []string{"I am done.", tc.arguments} {
				if _, err := slot.Result(final); err == nil || !strings.Contains(err.Error(), tc.want) {
					t.Errorf("Result(%.20q): %.300v", final, err)
				}
			}
		})
	}
}

func TestFinalMessage(t *testing.T) {
	var s Server
	slot := open(t, &s)
	const result = `{"summary":"ok"}`
	for final, want := range map[string]string{
		" {\n\"summary\": \"ok\"}\n":          result,
		"```json\n" + result + "\n```\n":      result,
		"```\n" + result + "\n```":            result,
		"Here:\n```json\n" + result + "\n```": "no result arrived",
		"":                                    "no result arrived",
		result + " That is all.":              "not valid JSON",
		`"ok"`:                                "does not fit",
	} {
		got, err := slot.Result(final)
		if err == nil && string(got) != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("Result(%q) = %s, %v; want %s", final, got, err, want)
		}
	}
	if s.http != nil {
		t.Error("the server listens although no endpoint was asked for")
	}
}

func TestOnlyARunningTurnsTokenIsAdmitted(t *testing.T) {
	slot := open(t, new(Server))
	endpoint := endpointOf(t, slot)
	slot.Close()
	for _, token := range []string{endpoint.Token, "wrong", ""} {
		resp, err := (&http.Client{Transport: bearer(token)}).Post(endpoint.URL, "application/json", strings.NewReader("{}"))
		if err != nil {
			t.Fatal(err)
		}
		_ = resp.Body.Close()
		if resp.StatusCode != http.StatusUnauthorized {
			t.Errorf("token %q got status %d", token, resp.StatusCode)
		}
	}
	if _, err := slot.Endpoint(); err == nil {
		t.Error("a closed slot gave an endpoint")
	}
}

func TestOpenRefusesAnUnusableSchema(t *testing.T) {
	for _, bad := range []string{``, `{"type":"string"}`, `{"type":"object","$ref":"#/nowhere"}`} {
		if _, err := new(Server).Open(json.RawMessage(bad)); err == nil {
			t.Errorf("Open(%s) succeeded", bad)
		}
	}
}
