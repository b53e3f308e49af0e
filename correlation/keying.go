package correlation

import (
	"crypto/sha256"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

// Keying returns a digest of all that goes into the keys of an operation's messages. Two versions of a
// process with the same keying give every message the same keys.
func Keying(process *dsl.Process, op *dsl.Operation) string {
	namespaces := map[string]any{}
	for prefix, uri := range process.Namespaces {
		namespaces[prefix] = uri
	}
	ingredients := []any{process.Zone.String(), namespaces}
	for _, set := range op.Sets {
		ingredients = append(ingredients, set.ID)
		for _, part := range set.Keys[op.Name] {
			ingredients = append(ingredients, []any{part.String()})
			for _, name := range part.Variables() {
				ingredients = append(ingredients, process.Constants[name])
			}
		}
	}
	if op.Input != nil {
		ingredients = append(ingredients, formOf(op.Input))
	}
	digest := sha256.Sum256(expr.JSON(ingredients))
	return string(digest[:12])
}

// formOf returns all by which a type changes a message before its keys are computed.
func formOf(t *expr.Type) []any {
	form := []any{int(t.Kind), t.Name.String(), t.BuiltIn}
	if t.Empty != nil {
		form = append(form, t.Empty.String())
	}
	for _, name := range t.Substitutes {
		form = append(form, name.String())
	}
	for _, part := range t.Parts {
		form = append(form, []any{part.Name, part.Optional, formOf(part.Type)})
	}
	return form
}
