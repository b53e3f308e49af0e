package dsl

// NodeAsJSON lets the tests give a YAML file to a JSON Schema validator.
var NodeAsJSON = nodeAsJSON

// ReservedWords are the names that no variable may have.
var ReservedWords = exprKeywords

// FormKeys returns the keys that the parser allows, by the name of their form in the JSON Schema.
func FormKeys() map[string][]string {
	keys := map[string][]string{}
	for _, f := range allForms {
		keys[f.id] = f.names()
	}
	return keys
}
