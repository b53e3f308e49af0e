package decision

import (
	"encoding/json"
	"maps"
)

// key is a key of a table or of a rule, said once for the parser and for editors.
type key struct {
	name     string
	required bool
	schema   object
	help     string
}

// object is a piece of JSON Schema.
type object = map[string]any

var (
	languages  = []string{"expr", "xpath"}
	policies   = []string{unique, first, collect}
	aggregates = []string{"sum", "min", "max", "count"}

	scalar       = object{"type": []string{"string", "number", "boolean"}}
	scalarOrNull = object{"type": []string{"string", "number", "boolean", "null"}}
	aCell        = object{
		"anyOf":       []object{scalarOrNull, {"type": "array", "items": scalarOrNull, "minItems": 1}},
		"description": `A value, "<= 100", "[100..500)", a list of those, not(…), or "-" for any.`,
	}

	tableKeys = []key{
		{"segno", true, object{"const": 1}, "The version of the language."},
		{"decision", true, scalar, "The name by which decide finds the table."},
		{"description", false, scalarOrNull, "Text for people."},
		{"hitPolicy", false, object{"enum": policies}, "Which matching rules decide: the only one (unique, the default), the first, or all (collect)."},
		{"aggregate", false, object{"enum": aggregates}, "What collect gives in place of its list."},
		{"language", false, object{"enum": languages}, "What every expression in the file is written in."},
		{"timeZone", false, object{"type": "string"}, "The IANA zone in which a time without an offset is read."},
		{"namespaces", false, mapOf(object{"type": "string"}), "Prefixes and their URIs, for XPath and $xml."},
		{"constants", false, mapOf(object{}), "Values that are computed when the file is checked, each from those before it."},
		{"inputs", false, mapOf(scalar), "The table's columns, each an expression over input and those before it."},
		{"rules", true, object{"type": "array", "minItems": 1, "items": schemaOf(ruleKeys)}, "The table's rows, numbered from 1."},
		{"default", false, object{}, "The result when no rule matches."},
	}
	ruleKeys = []key{
		{"name", false, scalar, "A name for the history and for messages."},
		{"description", false, scalarOrNull, "Text for people."},
		{"when", false, object{"anyOf": []object{scalar, {"type": "object", "additionalProperties": aCell}}},
			"A map from input to cell, or a condition. Without it the rule always matches."},
		{"and", false, scalar, "A condition that must hold besides the cells."},
		{"then", true, object{}, "The result, a value that may have holes."},
	}
)

func mapOf(value object) object {
	return object{"type": []string{"object", "null"}, "additionalProperties": value}
}

func schemaOf(keys []key) object {
	properties, required := object{}, []string{}
	for _, k := range keys {
		property := object{"description": k.help}
		maps.Copy(property, k.schema)
		properties[k.name] = property
		if k.required {
			required = append(required, k.name)
		}
	}
	return object{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}

// JSONSchema returns the JSON Schema of a table's file, with which an editor completes keys and explains them.
func JSONSchema() []byte {
	root := schemaOf(tableKeys)
	root["$schema"] = "http://json-schema.org/draft-07/schema#"
	root["title"] = "Segno decision table"
	data, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		panic(err) // The grammar holds only maps, lists and scalars.
	}
	return append(data, '\n')
}
