package dsl

import "encoding/json"

// JSONSchema returns the JSON Schema of a process file, with which an editor completes keys and explains them.
func JSONSchema() []byte {
	definitions := object{"binding": partnerSchema()}
	for _, f := range allForms[1:] {
		definitions[f.id] = f.schema()
	}
	choices := []object{{"enum": bareWords}}
	for _, f := range activityForms {
		choices = append(choices, ref(f.id))
	}
	definitions["activity"] = anyOf(choices...)

	root := processForm.schema()
	root["$schema"] = "http://json-schema.org/draft-07/schema#"
	root["title"] = "Segno process"
	root["definitions"] = definitions
	data, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		panic(err) // The grammar holds only maps, lists and scalars.
	}
	return append(data, '\n')
}

func (f *form) schema() object {
	properties := object{}
	required := []string{}
	for _, k := range f.keys {
		properties[k.name] = described(k.shape.schema, k.help)
		if k.need == must {
			required = append(required, k.name)
		}
	}
	return object{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}
