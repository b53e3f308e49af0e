package analysis

import (
	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/dsl/wsdl"
	"github.com/segno/segno/interp"
)

// handlers checks SA00003, SA00006, SA00080, SA00081, SA00083, SA00091 and SA00093.
func (c *checker) handlers() {
	for _, e := range c.all("faultHandlers") {
		if e.Child("catch") == nil && e.Child("catchAll") == nil {
			c.lacks(80, e, "<faultHandlers> needs a <catch> or a <catchAll>; add one, or leave it out")
		}
	}
	for _, e := range c.all("eventHandlers") {
		if e.Child("onEvent") == nil && e.Child("onAlarm") == nil {
			c.lacks(83, e, "<eventHandlers> needs an <onEvent> or an <onAlarm>; add one, or leave it out")
		}
	}
	for _, e := range c.all("faultHandlers", "invoke") {
		c.catches(e.All("catch"))
	}
	for _, e := range c.all("rethrow") {
		if e.Enclosing("catch", "catchAll") == nil {
			c.error(6, e, "<rethrow> can only stand in a <catch> or a <catchAll>")
		}
	}
	for _, e := range c.all("scope") {
		for outer := e.Enclosing("scope"); outer != nil && e.Yes("isolated"); outer = outer.Enclosing("scope") {
			if outer.Yes("isolated") {
				c.errorAt(91, e, "isolated", "an isolated scope cannot lie in another, as this does in the one at line %d", outer.Pos.Line)
				break
			}
		}
	}
}

func (c *checker) catches(catches []*document.Element) {
	first := map[[3]wsdl.QName]*document.Element{}
	for _, e := range catches {
		c.catchVariable(e)
		name := e.QName("faultName")
		// A joinFailure never makes the process exit, so its handler can still run.
		if name.URI == document.Executable && interp.IsStandardFault(name.Local) && name.Local != "joinFailure" && e.Inherited("exitOnStandardFault") {
			c.errorAt(3, e, "faultName", `exitOnStandardFault is "yes" here, so the standard fault %s cannot be caught`, name.Local)
		}
		if name.URI == "" && interp.IsStandardFault(name.Local) {
			c.warn(0, e, "this %s is in no namespace, so it is not the standard's fault; for that, give it the prefix of %s", name.Local, document.Executable)
		}
		key, known := [3]wsdl.QName{}, true
		for i, attribute := range []string{"faultName", "faultMessageType", "faultElement"} {
			key[i] = e.QName(attribute)
			known = known && e.Has(attribute) == (key[i] != wsdl.QName{})
		}
		if other := first[key]; known && other != nil {
			c.error(93, e, "the <catch> at line %d has the same faultName, faultMessageType and faultElement", other.Pos.Line)
		} else if known {
			first[key] = e
		}
	}
}

func (c *checker) catchVariable(e *document.Element) {
	switch types := present(e, "faultMessageType", "faultElement"); {
	case len(types) == 2:
		c.errorAt(81, e, "faultElement", "a <catch> takes faultMessageType or faultElement, not both")
	case len(types) == 1 && !e.Has("faultVariable"):
		c.lacks(81, e, "%s gives the type of a faultVariable, and this <catch> has none", types[0])
	case len(types) == 0 && e.Has("faultVariable"):
		c.lacks(81, e, "faultVariable needs its type, in faultMessageType or faultElement")
	case len(types) == 0 && !e.Has("faultName") && !c.Abstract:
		c.warn(0, e, "a <catch> with no faultName and no faultVariable matches no fault; <catchAll> matches any")
	}
}
