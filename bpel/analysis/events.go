package analysis

import "github.com/segno/segno/bpel/document"

// implicitNames returns the names of the variables that an onEvent declares.
func implicitNames(event *document.Element) []string {
	names := []string{event.Attr("variable")}
	for _, part := range event.All("fromParts", "fromPart") {
		names = append(names, part.Attr("toVariable"))
	}
	return names
}

// eventVariables returns an onEvent for each name of a variable that one declares.
func eventVariables(p *document.Process) map[string]*document.Element {
	events := map[string]*document.Element{}
	for e := range p.Root.Walk() {
		if e.Is("onEvent") {
			for _, name := range implicitNames(e) {
				events[name] = e
			}
		}
	}
	return events
}

// events checks SA00085 to SA00087, and SA00090. What an onEvent shares with a receive is checked with that.
func (c *checker) events() {
	for _, e := range c.all("onEvent") {
		types, hasParts := present(e, "messageType", "element"), e.Child("fromParts") != nil
		switch {
		case len(types) == 2:
			c.errorAt(90, e, "element", "an <onEvent> takes messageType or element, not both")
		case len(types) == 0 && e.Has("variable"):
			c.lacks(90, e, "an <onEvent> declares its variable, so it needs a messageType or an element for it")
			if outer := e.Parent.Variable(e.Attr("variable")); outer != nil {
				c.lacks(95, e, "the variable of an <onEvent> is its own, and never the %q declared at line %d", outer.Name, outer.Declaration.Pos.Line)
			}
		case len(types) == 1 && !e.Has("variable") && !hasParts:
			c.lacks(90, e, "%s gives the type of a variable, and this <onEvent> has none", types[0])
		}
		for _, attribute := range types {
			if hasParts {
				c.errorAt(85, e, attribute, "an <onEvent> with <fromParts> takes no %s, as each variable has the type of its part", attribute)
			}
		}
		stated := document.Type{Message: e.QName("messageType"), Element: e.QName("element")}
		if use := e.Receiving(); use != nil && !e.Has("variable") && stated != (document.Type{}) && !fits(stated, use.Message, e.Received()) {
			c.errorAt(87, e, types[0], "the <onEvent> has %s, but needs %s", describe(stated), wanted(use.Message, e.Received()))
		}

		c.unique(86, e.All("fromParts", "fromPart"), "toVariable", "another <fromPart> already declares the variable %q")
		implicit := map[string]bool{}
		for _, name := range implicitNames(e) {
			implicit[name] = name != ""
		}
		for _, v := range e.All("scope", "variables", "variable") {
			if implicit[v.Attr("name")] {
				c.breaks([]Rule{23, 86}, v, "name", "the <onEvent> at line %d already declares the variable %q in this scope", e.Pos.Line, v.Attr("name"))
			}
		}
	}
}
