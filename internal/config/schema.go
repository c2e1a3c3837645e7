package config

import (
	"fmt"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/role"
)

// Schema returns the JSON Schema of tewake.yaml, for editors. It describes the
// usual spellings; Load accepts a few more, and checks names that it cannot.
func Schema() (*jsonschema.Schema, error) {
	models := object(map[string]*jsonschema.Schema{})
	for _, tier := range tiers {
		models.Properties[string(tier)] = &jsonschema.Schema{Type: "string", Description: fmt.Sprintf("The model for roles of the %s tier.", tier)}
	}
	schema, err := jsonschema.For[Config](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[int]():                  {Type: "integer", Minimum: new(1.0)},
		reflect.TypeFor[int64]():                {Type: "integer", Minimum: new(1.0)},
		reflect.TypeFor[float64]():              {Type: "number", ExclusiveMinimum: new(0.0)},
		reflect.TypeFor[Rate]():                 {Type: "number", Minimum: new(0.0)},
		reflect.TypeFor[Variables]():            {Type: "object", AdditionalProperties: anyScalar("")},
		reflect.TypeFor[[]string]():             {Type: "array", Items: anyScalar("")},
		reflect.TypeFor[Duration]():             {Type: "string", Pattern: `^([0-9.]+(ms|s|m|h) ?)+$`},
		reflect.TypeFor[map[role.Tier]string](): models,
		reflect.TypeFor[Setup]():                {Types: append(anyScalar("").Types, "array"), Items: anyScalar("")},
		reflect.TypeFor[Format]():               {Types: append(anyScalar("").Types, "array"), Items: anyScalar("")},
		reflect.TypeFor[ForgeKind]():            enum(forgeKinds),
		reflect.TypeFor[Replies]():              enum(replyChoices),
		reflect.TypeFor[Checks]():               checksSchema(),
	}})
	if err != nil {
		return nil, fmt.Errorf("derive the configuration's schema: %w", err)
	}
	sandbox := schema.Properties["sandbox"]
	off := &jsonschema.Schema{Enum: []any{"off", false}}
	schema.Properties["sandbox"] = &jsonschema.Schema{Description: sandbox.Description, AnyOf: []*jsonschema.Schema{off, sandbox}}
	sandbox.Description = ""
	schema.Schema = "https://json-schema.org/draft/2020-12/schema"
	schema.Title = FileName
	schema.Description = "The configuration of tewake. Every key is optional."
	return schema, nil
}

func checksSchema() *jsonschema.Schema {
	long := object(map[string]*jsonschema.Schema{
		"run":    anyScalar("The command, for sh."),
		"dir":    {Type: "string", Description: "The folder in which it starts. Default: the project's root."},
		"paths":  {Type: "array", Items: anyScalar(""), Description: "Run it only when such a path changed."},
		"stage":  {Enum: []any{stageLand}, Description: "Run it only in the merge queue and in verify."},
		"report": {Type: "string", Description: "A pattern for the JUnit XML files that the command writes, by which tests are told apart."},
	})
	long.Required = []string{"run"}
	return &jsonschema.Schema{
		Type:                 "object",
		PropertyNames:        &jsonschema.Schema{Pattern: checkNamePattern, Not: &jsonschema.Schema{Enum: []any{check.Setup}}},
		AdditionalProperties: &jsonschema.Schema{AnyOf: []*jsonschema.Schema{anyScalar("The command, for sh."), long}},
	}
}

// anyScalar admits what is read as its text, such as the command true.
func anyScalar(description string) *jsonschema.Schema {
	return &jsonschema.Schema{Types: []string{"string", "number", "boolean"}, Description: description}
}

// object admits the given properties and no others.
func object(properties map[string]*jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "object", Properties: properties, AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}}}
}

func enum[T ~string](choices []T) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, c := range choices {
		schema.Enum = append(schema.Enum, string(c))
	}
	return schema
}
