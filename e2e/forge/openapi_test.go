//go:build e2e

package forge

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
)

// description is GitHub's OpenAPI description. Its parts stay unparsed until a
// request needs them, since it has a thousand operations and tewake uses sixteen.
type description struct {
	Paths      map[string]map[string]json.RawMessage
	Components map[string]map[string]json.RawMessage

	mu         sync.Mutex
	operations map[string]*operation
}

var loadDescription = sync.OnceValues(func() (*description, error) {
	data, err := os.ReadFile("../../.tools/github-openapi.json")
	if err != nil {
		return nil, fmt.Errorf("GitHub's OpenAPI description is not installed; run the tests with scripts/e2e: %w", err)
	}
	d := &description{operations: map[string]*operation{}}
	return d, json.Unmarshal(data, d)
})

type operation struct {
	Parameters  []parameter
	RequestBody payload
	Responses   map[string]payload
}

type parameter struct {
	Name, In string
	Required bool
	Schema   schema
}

type payload struct {
	Required bool
	Content  map[string]struct{ Schema schema }
}

type schema struct {
	*jsonschema.Resolved
}

func (s *schema) UnmarshalJSON(data []byte) (err error) {
	var raw jsonschema.Schema
	if err = json.Unmarshal(data, &raw); err == nil {
		s.Resolved, err = raw.Resolve(nil)
	}
	return err
}

// exchange is a request to the REST API and its reply.
type exchange struct {
	request     *http.Request
	sent, reply []byte
	status      int
}

// validate returns how e departs from the description. It is stricter in one way:
// a parameter or a field that the description does not name is a mistake.
func (d *description) validate(e exchange) error {
	template, values := d.route(strings.TrimPrefix(e.request.URL.Path, "/api/v3"))
	op, err := d.operation(template, strings.ToLower(e.request.Method))
	if err != nil {
		return err
	}
	for name, list := range e.request.URL.Query() {
		values["query "+name] = list[0]
	}
	for _, p := range op.Parameters {
		value, given := values[p.In+" "+p.Name]
		delete(values, p.In+" "+p.Name)
		if err := p.validate(value, given); err != nil {
			return fmt.Errorf("parameter %s: %w", p.Name, err)
		}
	}
	if len(values) > 0 {
		return fmt.Errorf("unknown parameters %q", slices.Sorted(maps.Keys(values)))
	}
	if err := op.RequestBody.validate(e.sent); err != nil {
		return fmt.Errorf("request: %w", err)
	}

	reply, described := op.Responses[strconv.Itoa(e.status)]
	switch {
	case described:
	// The description leaves out what any operation may answer.
	case e.status == http.StatusNotModified:
	case slices.Contains([]int{401, 403, 404, 502}, e.status):
		if err := d.expand([]byte(`{"$ref": "#/components/responses/not_found"}`), &reply); err != nil {
			return err
		}
	default:
		return fmt.Errorf("unknown status %d", e.status)
	}
	reply.Required = len(reply.Content) > 0
	if err := reply.validate(e.reply); err != nil {
		return fmt.Errorf("reply: %w", err)
	}
	return nil
}

func (p parameter) validate(text string, given bool) error {
	if !given {
		if p.Required {
			return fmt.Errorf("missing from the %s", p.In)
		}
		return nil
	}
	var value any = text
	if p.Schema.Schema().Type != "string" {
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			return err
		}
	}
	return p.Schema.Validate(value)
}

func (p payload) validate(body []byte) error {
	if len(body) == 0 && !p.Required {
		return nil
	}
	content, ok := p.Content["application/json"]
	if !ok {
		return fmt.Errorf("unexpected body %q", body)
	}
	var value any
	if err := json.Unmarshal(body, &value); err != nil {
		return err
	}
	return content.Schema.Validate(value)
}

// route returns the template that fits path with the fewest parameters, and their
// values by "path NAME".
func (d *description) route(path string) (template string, values map[string]string) {
	got := strings.Split(path, "/")
templates:
	for candidate := range d.Paths {
		want := strings.Split(candidate, "/")
		if len(want) != len(got) {
			continue
		}
		found := map[string]string{}
		for i, segment := range want {
			if strings.HasPrefix(segment, "{") {
				found["path "+strings.Trim(segment, "{}")] = got[i]
			} else if segment != got[i] {
				continue templates
			}
		}
		if template == "" || len(found) < len(values) {
			template, values = candidate, found
		}
	}
	return template, values
}

func (d *description) operation(template, method string) (*operation, error) {
	raw := d.Paths[template][method]
	if raw == nil {
		return nil, fmt.Errorf("unknown operation %s %q", method, template)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	op := d.operations[method+template]
	if op == nil {
		if err := d.expand(raw, &op); err != nil {
			return nil, err
		}
		d.operations[method+template] = op
	}
	return op, nil
}

// expand decodes a part of the description into out, by way of convert.
func (d *description) expand(raw json.RawMessage, out any) error {
	data, err := json.Marshal(d.convert(parse(raw), false))
	if err != nil {
		return err
	}
	return json.Unmarshal(data, out)
}

// convert resolves references, and turns OpenAPI 3.0's schemas into JSON Schema.
// A schema that is only part of an object's stays open to other fields.
func (d *description) convert(node any, part bool) any {
	switch node := node.(type) {
	case []any:
		for i := range node {
			node[i] = d.convert(node[i], part)
		}
	case map[string]any:
		if ref, ok := node["$ref"].(string); ok {
			kind, name, _ := strings.Cut(strings.TrimPrefix(ref, "#/components/"), "/")
			return d.convert(parse(d.Components[kind][name]), part)
		}
		delete(node, "example")
		delete(node, "examples")
		for key, child := range node {
			if properties, ok := child.(map[string]any); ok && key == "properties" {
				for name, property := range properties {
					properties[name] = d.convert(property, false)
				}
			} else {
				node[key] = d.convert(child, key == "allOf")
			}
		}
		if node["properties"] != nil && node["additionalProperties"] == nil && node["allOf"] == nil && !part {
			node["additionalProperties"] = false
		}
		if node["nullable"] == true {
			return map[string]any{"anyOf": []any{node, map[string]any{"type": "null"}}}
		}
	}
	return node
}

// parse cannot fail: raw is a part of a file that was read as JSON.
func parse(raw json.RawMessage) (node any) {
	_ = json.Unmarshal(raw, &node)
	return node
}
