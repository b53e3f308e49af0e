package analysis

import (
	"math"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/expr/xpath"
)

// loops checks SA00074 to SA00076. The first two are warnings, since the standard also gives them faults.
func (c *checker) loops() {
	for _, e := range c.all("forEach") {
		for _, v := range e.All("scope", "variables", "variable") {
			if name := v.Attr("name"); name != "" && name == e.Attr("counterName") {
				c.errorAt(76, v, "name", "%q is the counter of the <forEach>, which declares it in this scope already", name)
			}
		}
		first, firstKnown := c.count(74, e.Child("startCounterValue"))
		last, lastKnown := c.count(74, e.Child("finalCounterValue"))
		branches := e.Child("completionCondition").Child("branches")
		if wanted, known := c.count(75, branches); known && firstKnown && lastKnown && wanted > max(last-first+1, 0) {
			c.warn(75, branches, "the <forEach> has %.0f branches, so %.0f cannot complete; this raises invalidBranchCondition", max(last-first+1, 0), wanted)
		}
	}
}

// count returns the value of an expression if it is a constant xsd:unsignedInt, and warns of any other constant.
func (c *checker) count(rule Rule, e *document.Element) (float64, bool) {
	if _, err := xpath.Inspect(e.Expression()); err != nil {
		return 0, false
	}
	constant, err := xpath.Compile("number("+e.Expression()+")", xpath.Options{NoContext: true})
	if err != nil {
		return 0, false
	}
	value, err := constant.Evaluate(nil, nil)
	n, ok := value.(float64)
	if err != nil || !ok {
		return 0, false
	}
	if n < 0 || n > math.MaxUint32 || n != math.Trunc(n) {
		c.warn(rule, e, "%.40q is not a whole number from 0 to %d; this raises invalidExpressionValue", e.Expression(), uint32(math.MaxUint32))
		return 0, false
	}
	return n, true
}
