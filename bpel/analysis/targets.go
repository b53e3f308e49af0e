package analysis

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/segno/segno/bpel/document"
)

var (
	// variablePath has the variable that an expression begins with, and the path after it and its part.
	variablePath = regexp.MustCompile(`(?s)^\$([^./\[\s]+)[^/]*/?(.*)`)
	// childStep is a path that begins with the name of a child or of an attribute.
	childStep = regexp.MustCompile(`^@?[\pL_][\pL\pN_.-]*(:[\pL_][\pL\pN_.-]*)?($|[/\[])`)
)

// hollowTargets warns of each variable that gets values only for nodes inside it. Some servers make those nodes
// from the schema, but by the standard there is nothing to select.
func (c *checker) hollowTargets() {
	if c.Abstract {
		return
	}
	filled := map[*document.Variable]bool{}
	for kind, attribute := range map[string]string{"receive": "variable", "onMessage": "variable", "invoke": "outputVariable", "fromPart": "toVariable"} {
		for _, e := range c.all(kind) {
			filled[e.Variable(e.Attr(attribute))] = true
		}
	}
	first := map[*document.Variable]*document.Element{}
	for _, to := range c.all("to") {
		name, path := to.Attr("variable"), to.Child("query").Expression()
		if match := variablePath.FindStringSubmatch(to.Expression()); match != nil {
			name, path = match[1], strings.TrimSpace(match[2])
		}
		if v := to.Variable(name); childStep.MatchString(path) {
			first[v] = cmp.Or(first[v], to)
		} else {
			filled[v] = true
		}
	}
	for v, to := range first {
		if v != nil && !filled[v] && v.Declaration.Is("variable") && v.Declaration.Child("from") == nil {
			c.warn(0, to, "nothing gives the variable %q the nodes that are copied to, which raises selectionFailure; first copy a <literal> with them to it", v.Name)
		}
	}
}
