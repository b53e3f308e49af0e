package dsl_test

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
)

func editorSchema(t *testing.T) (map[string]any, func(*source.Node) error) {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(dsl.JSONSchema()))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("mem:///segno.json", document); err != nil {
		t.Fatal(err)
	}
	schema, err := compiler.Compile("mem:///segno.json")
	if err != nil {
		t.Fatal(err)
	}
	return document.(map[string]any), func(n *source.Node) error {
		value, err := dsl.NodeAsJSON(n)
		if err != nil {
			t.Fatal(err)
		}
		return schema.Validate(value)
	}
}

func TestEditorSchemaAcceptsValidFiles(t *testing.T) {
	_, validate := editorSchema(t)
	for _, path := range validFiles(t) {
		_, root := processIn(t, path)
		if err := validate(root); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestEditorSchemaDescribesEveryKey(t *testing.T) {
	document, _ := editorSchema(t)
	definitions := document["definitions"].(map[string]any)
	definitions["process"] = document
	example := string(readFile(t, "testdata/valid/every-key.yaml")) + string(readFile(t, "testdata/valid/types.yaml"))
	for form, keys := range dsl.FormKeys() {
		properties := definitions[form].(map[string]any)["properties"].(map[string]any)
		equal(t, form, slices.Sorted(maps.Keys(properties)), slices.Sorted(slices.Values(keys)))
		for key, property := range properties {
			if help, _ := property.(map[string]any)["description"].(string); help == "" {
				t.Errorf("%s of %s has no description", key, form)
			}
			if key != "opaque" && !strings.Contains(example, key) {
				t.Errorf("neither every-key.yaml nor types.yaml uses %s", key)
			}
		}
	}
}

// Whichever map of a process gains a key, the schema and the parser agree on whether it may have it.
func TestEditorSchemaRefusesWhatTheParserDoes(t *testing.T) {
	_, validate := editorSchema(t)
	const path = "testdata/valid/every-key.yaml"
	var mapsIn func(*source.Node) []*source.Node
	mapsIn = func(n *source.Node) (all []*source.Node) {
		if n.Kind == source.Map {
			all = append(all, n)
		}
		for _, item := range n.Items {
			all = append(all, mapsIn(item)...)
		}
		for _, e := range n.Entries {
			all = append(all, mapsIn(e.Value)...)
		}
		return all
	}
	_, root := processIn(t, path)
	refused := 0
	for i := range mapsIn(root) {
		f, root := processIn(t, path)
		n := mapsIn(root)[i]
		n.Entries = append(n.Entries, source.Entry{
			Key:   &source.Node{Kind: source.Text, Pos: n.Pos, Text: "zebra"},
			Value: &source.Node{Kind: source.Text, Pos: n.Pos, Text: "zebra"},
		})
		switch accepted := dsl.Compile(f, root, dsl.Options{}) != nil; {
		case accepted && validate(root) != nil:
			t.Errorf("%v: only the schema refuses the key", n.Pos)
		case !accepted && strings.Contains(f.Err().Error(), `unknown key "zebra"`):
			if refused++; validate(root) == nil {
				t.Errorf("%v: only the parser refuses the key", n.Pos)
			}
		}
	}
	if refused < len(dsl.FormKeys()) {
		t.Errorf("only %d maps refused an unknown key", refused)
	}
}
