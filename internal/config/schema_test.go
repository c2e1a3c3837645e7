package config

import (
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/google/jsonschema-go/jsonschema"
)

var update = flag.Bool("update", false, "rewrite docs/tewake.schema.json")

const schemaPath = "../../docs/tewake.schema.json"

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func mustSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	schema, err := Schema()
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestSchemaIsCurrent(t *testing.T) {
	data, err := json.MarshalIndent(mustSchema(t), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	want := string(data) + "\n"
	if *update {
		write(t, schemaPath, want)
	}
	if read(t, schemaPath) != want {
		t.Error("docs/tewake.schema.json is stale; run: go test ./internal/config -update")
	}
}

func TestSchemaAgreesWithLoad(t *testing.T) {
	schema, err := mustSchema(t).Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	_, documented, _ := strings.Cut(read(t, "../../docs/configuration.md"), "```yaml\n")
	documented, _, _ = strings.Cut(documented, "```")
	for content, valid := range map[string]bool{
		everyKey: true, documented: true, "setup: [a, b]": true, "setup: ''": true, "checks: {}": true,
		"agnet: claude": false, "jobs: 0": false, "budget: {usd: 0}": false, "timeouts: {turn: soon}": false,
		"forges: {a: {url: 'https://a'}}": false, "forges: {a: {kind: svn}}": false, "checks: {setup: x}": false, "checks: {a/b: x}": false, "checks: {a: {dir: x}}": false,
		"checks: {a: {run: x, stage: y}}": false, "agents: {claude: {models: {huge: x}}}": false, "copy: .env": false,
		"sandbox: off": true, "sandbox: {write: [/a]}": true, "sandbox: strict": false, "sandbox: {write: /a}": false,
	} {
		data, err := yaml.YAMLToJSON([]byte(content))
		if err != nil {
			t.Fatal(err)
		}
		var instance map[string]any
		if err := json.Unmarshal(data, &instance); err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(instance); (err == nil) != valid {
			t.Errorf("the schema says %v of %q", err, content)
		}
		if _, err := load(t, content, ""); (err == nil) != valid {
			t.Errorf("Load says %v of %q", err, content)
		}
	}
}

func TestEveryKeyIsDescribedAndTested(t *testing.T) {
	docs := read(t, "../../docs/configuration.md")
	var walk func(path string, s *jsonschema.Schema)
	walk = func(path string, s *jsonschema.Schema) {
		if s == nil {
			return
		}
		for key, property := range s.Properties {
			documented := strings.Contains(docs, "`"+path+key) || strings.Contains(docs, "`"+key+"`")
			if property.Description == "" || !documented || !strings.Contains(everyKey, key+":") {
				t.Errorf("%s%s needs a description, a place in the docs and one in everyKey", path, key)
			}
			walk(path+key+".", property)
		}
		walk(path+"NAME.", s.AdditionalProperties)
		for _, choice := range s.AnyOf {
			walk(path, choice)
		}
	}
	walk("", mustSchema(t))
}
