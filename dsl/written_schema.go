package dsl

import (
	"encoding/json"
	"path"
	"strings"

	"github.com/segno/segno/dsl/source"
)

// written returns a schema that has compiled, and so cannot fail to be read.
func (r *schemaReader) written(n *source.Node) json.RawMessage {
	if n.Kind != source.Text {
		return appendInOrder(nil, n)
	}
	file, fragment, _ := strings.Cut(n.Text, "#")
	document := r.documents[path.Clean(file)]
	if fragment == "" {
		return document
	}
	// Beside a reference to the part that is meant, the rest of the file must not apply.
	var whole map[string]json.RawMessage
	_ = json.Unmarshal(document, &whole)
	part := map[string]any{"$ref": "#" + fragment}
	for _, key := range []string{"$defs", "definitions", "components"} {
		if whole[key] != nil {
			part[key] = whole[key]
		}
	}
	document, _ = json.Marshal(part)
	return document
}

// appendInOrder writes what nodeAsJSON reads, but keeps the order of keys, which is that of a form's fields.
func appendInOrder(text []byte, n *source.Node) []byte {
	scalar := func(value any) []byte {
		encoded, _ := json.Marshal(value)
		return append(text, encoded...)
	}
	switch n.Kind {
	case source.List:
		text = append(text, '[')
		for i, item := range n.Items {
			if i > 0 {
				text = append(text, ',')
			}
			text = appendInOrder(text, item)
		}
		return append(text, ']')
	case source.Map:
		text = append(text, '{')
		for i, entry := range n.Entries {
			if i > 0 {
				text = append(text, ',')
			}
			text = appendInOrder(append(scalar(entry.Key.Text), ':'), entry.Value)
		}
		return append(text, '}')
	}
	value, _ := nodeAsJSON(n)
	return scalar(value)
}
