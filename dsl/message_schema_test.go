package dsl_test

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

func withSchema(schema string, files map[string]string) (*dsl.Process, error) {
	read := func(path string) ([]byte, error) {
		if text, ok := files[path]; ok {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}
	return dsl.Parse("p.yaml", []byte(header+"do: [receive: a]\noperations:\n  a:\n    schema: "+schema), dsl.Options{ReadFile: read})
}

func violations(t *testing.T, p *dsl.Process, message string) string {
	t.Helper()
	value, err := expr.ParseData([]byte(message))
	if err != nil {
		t.Fatal(err)
	}
	if err := p.Operations["a"].Schema.Validate(value); err != nil {
		return err.Error()
	}
	return ""
}

func TestSchemaNamesTheField(t *testing.T) {
	p, err := withSchema(`{required: [id], additionalProperties: false, properties: {id: {type: integer, maximum: 9007199254740992},
      unit price: {multipleOf: 0.01}, lines: {items: {properties: {qty: {minimum: 1}}}}}}`, nil)
	if err != nil {
		t.Fatal(err)
	}
	for message, want := range map[string]string{
		`{"id": 4711.0, "unit price": 19.99}`:          "",
		`{"id": 9007199254740993}`:                     "message.id: must be at most 9007199254740992",
		`{"id": 1e6000}`:                               "message.id: must be at most 9007199254740992",
		`{"id": 1, "unit price": 19.991}`:              `message["unit price"]: must be a multiple of 0.01`,
		`{"id": 1, "lines": [{"qty": 1}, {"qty": 0}]}`: "message.lines[1].qty: must be at least 1",
		`{}`:                                "message: missing property 'id'",
		`{"id": 1, "c": 1, "b": 1, "a": 1}`: "message: additional properties 'a', 'b', 'c' not allowed",
		`<order/>`:                          "the message is XML, but its operation's schema is for JSON",
	} {
		equal(t, message, violations(t, p, message), want)
	}
}

func TestSchemaShowsAFewViolations(t *testing.T) {
	p, err := withSchema(`{items: {exclusiveMinimum: 0, exclusiveMaximum: 1.5}}`, nil)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "violations", violations(t, p, "[0, 2, 0, 0, 0]"),
		"message[0]: must be more than 0; message[1]: must be less than 1.5; message[2]: must be more than 0; and 2 more")
}

func TestSchemaFiles(t *testing.T) {
	files := map[string]string{
		"schemas/my order.json": "\ufeff" + `{"properties": {"line": {"$ref": "line.yaml"}, "id": {"$ref": "../../common.json#/$defs/id"}}}`,
		"schemas/line.yaml":     "required: [sku]",
		"../common.json":        `{"$defs": {"id": {"type": "string"}}}`,
	}
	for _, schema := range []string{"./schemas/my order.json", `{$ref: "schemas/my%20order.json"}`} {
		p, err := withSchema(schema, files)
		if err != nil {
			t.Fatal(err)
		}
		equal(t, "files", slices.Sorted(maps.Keys(p.Files)), slices.Sorted(maps.Keys(files)))
		equal(t, "violations", violations(t, p, `{"id": 1, "line": {}}`), "message.id: got number, want string; message.line: missing property 'sku'")
	}
}

func TestVersionCoversTheFiles(t *testing.T) {
	version := func(content string) string {
		p, err := withSchema("a.json", map[string]string{"a.json": content})
		if err != nil {
			t.Fatal(err)
		}
		return p.Version
	}
	first, again, other := version("true"), version("true"), version("false")
	if first != again || first == other {
		t.Errorf("versions %s, %s and %s: only the first two should be equal", first, again, other)
	}
}

func TestSchemaRefusals(t *testing.T) {
	files := map[string]string{"broken.json": "{\n,}", "broken.yaml": "a: [", "huge.json": `{"anyOf": [` + strings.Repeat("{},", 30_000) + `{}]}`}
	for schema, want := range map[string]string{
		"broken.json":                      "broken.json is not JSON",
		"broken.yaml":                      "broken.yaml:",
		"huge.json":                        "too large",
		`{$ref: "file:///a.json"}`:         "not a path from the process's folder",
		`{$ref: "/a.json"}`:                "not a path from the process's folder",
		`{$schema: "https://a.invalid/s"}`: "not a path from the process's folder",
		`{$ref: "#/$defs/a"}`:              `"#/$defs/a" not found`,
	} {
		if _, err := withSchema(schema, files); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", schema, err, want)
		}
	}
}
