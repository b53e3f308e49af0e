package dsl

// BindingSchema returns the JSON Schema of one binding. It has no references, so it can be embedded anywhere.
func BindingSchema() map[string]any {
	type object = map[string]any
	answer := object{
		"type":                 "object",
		"additionalProperties": false,
		"properties": object{
			"reply":   object{"description": "The value to answer with. It sees message."},
			"fault":   object{"type": "string", "description": "The fault to answer with."},
			"with":    object{"description": "The fault's data. It sees message."},
			"message": object{"description": "The fault's text. It sees message."},
			"takes":   object{"type": "string", "description": "How long the answer takes, such as 2s."},
		},
		"not":  object{"required": []any{"reply", "fault"}},
		"if":   object{"anyOf": []any{object{"required": []any{"with"}}, object{"required": []any{"message"}}}},
		"then": object{"required": []any{"fault"}},
	}
	concurrency := object{"type": "integer", "minimum": 1, "description": "The most calls in flight at once (64)."}
	http := object{
		"required":             []any{"http"},
		"additionalProperties": false,
		"properties": object{
			"http": object{"type": "string", "description": "The base URL: a call is a POST to URL/OPERATION. It may hold ${env.NAME}."},
			"headers": object{
				"type":                 []any{"object", "null"},
				"description":          "Headers for every call. A value may hold ${env.NAME}.",
				"additionalProperties": object{"type": []any{"string", "number", "boolean"}},
			},
			"faults": object{
				"type":                 []any{"object", "null"},
				"description":          "The fault to raise for an HTTP status.",
				"propertyNames":        object{"pattern": "^[345][0-9][0-9]$"},
				"additionalProperties": object{"type": "string"},
			},
			"concurrency": concurrency,
		},
	}
	mock := object{
		"required":             []any{"mock"},
		"additionalProperties": false,
		"properties": object{
			"mock": object{
				"type":                 []any{"object", "null"},
				"description":          "Each operation's answers in order, the last one repeating. Other operations answer null.",
				"additionalProperties": object{"anyOf": []any{answer, object{"type": "array", "minItems": 1, "items": answer}}},
			},
			"concurrency": concurrency,
		},
	}
	return object{"type": "object", "description": "Where a partner is.", "oneOf": []any{http, mock}}
}
