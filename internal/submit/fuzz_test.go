package submit

import (
	"bytes"
	"encoding/json"
	"testing"
)

// What is accepted has what the schema requires, in a fence or not.
func FuzzResult(f *testing.F) {
	for _, seed := range []string{
		`{"summary": "a", "line": 3}`, "```json\n{\"summary\": \"```\", \"line\": null}\n```", `{"summary": null}`, `{"summary": "a", "line": 1.5}`, `[]`,
	} {
		f.Add(seed)
	}
	schema, err := resolve([]byte(`{"type": "object", "required": ["summary"], "additionalProperties": false,
		"properties": {"summary": {"type": "string"}, "line": {"type": "integer"}}}`))
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, message string) {
		got, err := validate(schema, []byte(unfence(message)))
		if err != nil {
			if len(err.Error()) > 2*maxReason {
				t.Errorf("the reason has %d bytes", len(err.Error()))
			}
			return
		}
		var members map[string]json.RawMessage
		if err := json.Unmarshal(got, &members); err != nil || !bytes.HasPrefix(members["summary"], []byte(`"`)) {
			t.Errorf("%q is accepted as %s: %v", message, got, err)
		}
		if again, err := validate(schema, []byte(unfence("```json\n"+string(got)+"\n```"))); err != nil || !bytes.Equal(again, got) {
			t.Errorf("in a fence, %s is %s: %v", got, again, err)
		}
	})
}
