package submit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// MaxResult is the size of the largest result, in bytes.
const MaxResult = 1 << 20

// maxReason bounds the validator's message, which quotes the wrong value whole.
const maxReason = 1000

func resolve(text json.RawMessage) (*jsonschema.Resolved, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(text, &schema); err != nil {
		return nil, err
	}
	if schema.Type != "object" {
		return nil, errors.New(`its type is not "object"`)
	}
	return schema.Resolve(nil)
}

// validate returns a compact copy of result if it fits schema.
func validate(schema *jsonschema.Resolved, result []byte) (json.RawMessage, error) {
	if len(result) > MaxResult {
		return nil, fmt.Errorf("the result has %d bytes, over the limit of 1 MiB: shorten it", len(result))
	}
	var value any
	var compact bytes.Buffer
	err := json.Unmarshal(result, &value)
	if err == nil {
		err = json.Compact(&compact, result)
	}
	if err != nil {
		return nil, fmt.Errorf("the result is not valid JSON: %w", err)
	}
	dropNulls(value)
	if err := schema.Validate(value); err != nil {
		return nil, fmt.Errorf("the result does not fit the schema: %s", reason(err))
	}
	return compact.Bytes(), nil
}

// dropNulls makes a member that is null count as absent, as it does once decoded.
func dropNulls(value any) {
	switch v := value.(type) {
	case map[string]any:
		for key, member := range v {
			if dropNulls(member); member == nil {
				delete(v, key)
			}
		}
	case []any:
		for _, element := range v {
			dropNulls(element)
		}
	}
}

// reason keeps both ends of a long message: where the mismatch is, and what
// was wanted.
func reason(err error) string {
	text := strings.TrimPrefix(err.Error(), "validating root: ")
	if len(text) > maxReason {
		text = strings.ToValidUTF8(text[:maxReason/2]+" … "+text[len(text)-maxReason/2:], "")
	}
	return text
}

// unfence returns what is inside message if all of it is one code fence, and
// otherwise message, without surrounding space.
func unfence(message string) string {
	message = strings.TrimSpace(message)
	opening, rest, _ := strings.Cut(message, "\n")
	inside, closed := strings.CutSuffix(rest, "```")
	if opening = strings.ToLower(strings.TrimSpace(opening)); closed && (opening == "```json" || opening == "```") {
		return strings.TrimSpace(inside)
	}
	return message
}
