package dsl

import (
	"maps"
	"slices"

	"github.com/segno/segno/dsl/source"
)

// shape is what may stand after a key, said once for the parser and once for editors.
type shape struct {
	// kinds are the kinds of YAML that fit, and wants names them in an error. No kinds means any.
	kinds  []source.Kind
	wants  string
	schema object
}

// object is a piece of JSON Schema.
type object = map[string]any

func (s shape) fits(n *source.Node) bool {
	return s.kinds == nil || slices.Contains(s.kinds, n.Kind)
}

// optional also admits a key with nothing after its colon.
func (s shape) optional() shape {
	return shape{with(s.kinds, source.Null), s.wants, anyOf(s.schema, typed("null"))}
}

func with(kinds []source.Kind, more ...source.Kind) []source.Kind { return slices.Concat(kinds, more) }

func typed(types ...string) object   { return object{"type": types} }
func anyOf(choices ...object) object { return object{"anyOf": choices} }
func listOf(item object) object      { return object{"type": "array", "items": item} }
func mapOf(value object) object      { return object{"type": "object", "additionalProperties": value} }
func ref(definition string) object   { return object{"$ref": "#/definitions/" + definition} }

func described(schema object, help string) object {
	if _, isRef := schema["$ref"]; isRef {
		// In draft 7 a $ref hides whatever stands beside it.
		return object{"allOf": []object{schema}, "description": help}
	}
	schema = maps.Clone(schema)
	schema["description"] = help
	return schema
}

var (
	scalarKinds = []source.Kind{source.Text, source.Number, source.Bool}
	listKind    = []source.Kind{source.List}
	mapKind     = []source.Kind{source.Map}
	scalar      = typed("string", "number", "boolean")
	oneOrMore   = anyOf(scalar, listOf(scalar))

	aValue     = shape{schema: object{}}
	nothing    = shape{[]source.Kind{source.Null}, "left empty (it takes no value)", typed("null")}
	aBoolean   = shape{[]source.Kind{source.Bool}, "a boolean, true or false", typed("boolean")}
	someText   = shape{scalarKinds, "text", scalar}
	aName      = shape{scalarKinds, "a name", scalar}
	someNames  = shape{with(scalarKinds, source.List), "a name or a list of names", oneOrMore}
	someFiles  = shape{with(scalarKinds, source.List), "a path or a list of paths", oneOrMore}.optional()
	aCondition = shape{scalarKinds, "a condition, such as total > 0", scalar}
	aKey       = shape{scalarKinds, "an expression over message, such as message.id", scalar}
	aDuration  = shape{scalarKinds, "a duration, such as 90s, 1h30m, 3d or P1M", typed("string")}
	aTime      = shape{scalarKinds, "a time, such as 2030-01-31T09:00:00Z", typed("string")}
	aNumber    = shape{scalarKinds, "a number", typed("number", "string")}
	aLimit     = shape{scalarKinds, "true, false or a limit", typed("boolean", "integer", "string")}
	aList      = shape{schema: typed("array", "string")}

	aVersion   = shape{scalarKinds, "the language version, 1", object{"const": 1}}
	aLanguage  = shape{scalarKinds, "expr or xpath", object{"enum": []string{"expr", "xpath"}}}
	anEndpoint = shape{scalarKinds, "PARTNER.OP, a partner and its operation", object{"type": "string", "pattern": `^[^.]+\..+$`}}
	aSchema    = shape{
		[]source.Kind{source.Map, source.Bool, source.Text}, "a JSON Schema or the path of one or of an XSD", typed("object", "boolean", "string"),
	}

	aJSONSchema  = shape{aSchema.kinds, "a JSON Schema or the path of one", aSchema.schema}
	somePeople   = shape{with(scalarKinds, source.List), "the name of a person or a group, or a list of names", anyOf(typed("string"), typed("array"))}
	anEscalation = shape{mapKind, "a map, such as {after: 2d, to: managers}", ref("escalate")}

	aType = shape{
		[]source.Kind{source.Text, source.Map}, "a type, such as xsd:int, {message: NAME} or {element: NAME}",
		anyOf(typed("string"), object{
			"type": "object", "minProperties": 1, "maxProperties": 1, "additionalProperties": false,
			"properties": object{"message": typed("string"), "element": typed("string"), "endpoint": typed("string")},
		}),
	}

	activities  = shape{listKind, "a list of activities, such as [empty]", listOf(ref("activity"))}
	aRetry      = shape{mapKind, "a map, such as {attempts: 3, delay: 1s}", ref("retry")}
	aMoment     = moment("when")
	anAlarm     = moment("alarm")
	switchCases = entries("cases, each with when and do, or otherwise", "case", "otherwise")
	pickArms    = entries("arms, each onMessage or onAlarm", "onMessage", "onAlarm")
	catches     = entries("handlers, each catch or catchAll", "catch", "catchAll").optional()
	events      = entries("handlers, each onEvent or onAlarm", "onEvent", "onAlarmEvent").optional()
	copies      = shape{
		with(mapKind, source.List), "a map from target to value, or a list of such maps", anyOf(typed("object"), listOf(typed("object"))),
	}
	linkSources = shape{
		with(someNames.kinds, source.Map), "a list of links, or a map from link to condition", anyOf(oneOrMore, mapOf(aCondition.optional().schema)),
	}
	correlations = shape{
		with(someNames.kinds, source.Map), "a correlation set, a list of them, or a map from set to initiate, match or join",
		anyOf(oneOrMore, mapOf(object{"enum": modeNames})),
	}
)

func oneOf(words ...string) shape {
	return shape{scalarKinds, list(words, "or"), object{"enum": words}}
}

func moment(definition string) shape {
	return shape{with(scalarKinds, source.Map), "a duration, {for: duration} or {until: time}", anyOf(typed("string"), ref(definition))}
}

func entries(what string, definitions ...string) shape {
	var choices []object
	for _, definition := range definitions {
		choices = append(choices, ref(definition))
	}
	return shape{listKind, "a list of " + what, listOf(anyOf(choices...))}
}

func declarations(what string, value object) shape {
	return shape{mapKind, "a map from " + what, mapOf(value)}.optional()
}
