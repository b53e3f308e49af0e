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
	digest := sha256.Sum256(expr.JSON(ingredients))
	return string(digest[:12])
}
