package role

import (
	"encoding/json"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

func TestSchemaOfAJudgement(t *testing.T) {
	raw, err := Role[Judgement]{}.Schema()
	if err != nil {
		t.Fatal(err)
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(raw, &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	for result, fits := range map[string]bool{
		`{"summary": "", "verdict": "approve"}`:                                                true,
		`{"summary": "", "verdict": "approve", "tasks": [], "questions": [{"text": "?"}]}`:     true,
		`{"summary": "", "verdict": "revise", "findings": [{"severity": "low", "text": "x"}]}`: true,
		`{"verdict": "approve"}`:             false,
		`{"summary": ""}`:                    false,
		`{"summary": "", "verdict": "LGTM"}`: false,
		`{"summary": "", "verdict": "revise", "findings": [{"severity": "critical", "text": "x"}]}`:       false,
		`{"summary": "", "verdict": "revise", "findings": [{"severity": "low", "text": "", "lines": 1}]}`: false,
	} {
		var value any
		if err := json.Unmarshal([]byte(result), &value); err != nil {
			t.Fatal(err)
		}
		if err := resolved.Validate(value); (err == nil) != fits {
			t.Errorf("%s: got %v", result, err)
		}
	}
}
