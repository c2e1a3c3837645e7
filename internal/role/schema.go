package role

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
)

var schemas sync.Map // schemaKey to json.RawMessage

type schemaKey struct {
	result reflect.Type
	talks  bool
}

// Schema returns the JSON Schema of the role's result.
func (r Role[R]) Schema() (json.RawMessage, error) {
	key := schemaKey{reflect.TypeFor[R](), r.Talks}
	if known, ok := schemas.Load(key); ok {
		return known.(json.RawMessage), nil
	}
	schema, err := jsonschema.For[R](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[Verdict]():  oneOf(Approve, Revise, Reject),
		reflect.TypeFor[Severity](): oneOf(High, Medium, Low),
	}})
	if err != nil {
		return nil, fmt.Errorf("describe the result of %s: %w", r.Name, err)
	}
	// One command agent may answer every role in one shape. Inside a task or a
	// finding an unknown field stays an error: it is a misspelt known one.
	schema.AdditionalProperties = nil
	if !r.Talks {
		delete(schema.Properties, "messages")
		schema.PropertyOrder = slices.DeleteFunc(schema.PropertyOrder, func(name string) bool { return name == "messages" })
	}
	raw, err := json.Marshal(schema)
	if err != nil {
		return nil, fmt.Errorf("describe the result of %s: %w", r.Name, err)
	}
	schemas.Store(key, json.RawMessage(raw))
	return raw, nil
}

func oneOf[T ~string](values ...T) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, v := range values {
		schema.Enum = append(schema.Enum, string(v))
	}
	return schema
}
