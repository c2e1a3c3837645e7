package role

import (
	"encoding/json"
	"fmt"
	"reflect"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
)

var schemas sync.Map // reflect.Type to json.RawMessage

// Schema returns the JSON Schema of the role's result.
func (r Role[R]) Schema() (json.RawMessage, error) {
	if known, ok := schemas.Load(reflect.TypeFor[R]()); ok {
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
	raw, err := json.Marshal(schema)
	if err != nil {
		return nil, fmt.Errorf("describe the result of %s: %w", r.Name, err)
	}
	schemas.Store(reflect.TypeFor[R](), json.RawMessage(raw))
	return raw, nil
}

func oneOf[T ~string](values ...T) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, v := range values {
		schema.Enum = append(schema.Enum, string(v))
	}
	return schema
}
