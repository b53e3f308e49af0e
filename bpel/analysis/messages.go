package analysis

import (
	"fmt"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/dsl/wsdl"
)

// A carriage is how one kind of element gives or takes one message, and the rules about that.
type carriage struct {
	variable string
	// list and item are toParts and toPart or fromParts and fromPart, and partVariable is the item's variable.
	list, item, partVariable string
	// both is broken by a variable beside parts, misfit by a variable's type, and strange by an unknown part.
	both, misfit, strange []Rule
}

func sending(variable string, both, misfit Rule) carriage {
	return carriage{variable, "toParts", "toPart", "fromVariable", []Rule{both}, []Rule{misfit}, []Rule{54}}
}

func receiving(variable string, both, misfit, strange []Rule) carriage {
	return carriage{variable, "fromParts", "fromPart", "toVariable", both, misfit, strange}
}

var (
	sent     = map[string]carriage{"invoke": sending("inputVariable", 51, 48), "reply": sending("variable", 59, 58)}
	received = map[string]carriage{
		"invoke":    receiving("outputVariable", []Rule{52}, []Rule{48}, []Rule{53}),
		"receive":   receiving("variable", []Rule{55}, []Rule{58}, []Rule{53}),
		"onMessage": receiving("variable", []Rule{55, 63}, []Rule{58}, []Rule{53}),
		"onEvent":   receiving("variable", []Rule{85}, []Rule{87}, []Rule{53}),
	}
)

// messages checks SA00005, SA00046 to SA00055, SA00058, SA00059 and SA00063.
func (c *checker) messages() {
	for _, e := range c.all("invoke", "receive", "reply", "onMessage", "onEvent") {
		c.operation(e)
		if how, ok := sent[e.Kind]; ok {
			c.carries(e, how, e.Sending())
		}
		if how, ok := received[e.Kind]; ok {
			c.carries(e, how, e.Receiving())
		}
		c.answer(e)
		for _, correlation := range e.All("correlations", "correlation") {
			c.correlation(e, correlation)
		}
	}
}

// ofEvent returns the rule if the element is an onEvent, and else zero.
func ofEvent(e *document.Element, rule Rule) Rule {
	if e.Is("onEvent") {
		return rule
	}
	return 0
}

// partnerLink returns the partner link that an element names. If it is not declared, it says so.
func (c *checker) partnerLink(e *document.Element, also Rule) *document.Element {
	link := e.PartnerLink()
	if name := e.Attr("partnerLink"); link == nil && name != "" && !c.Abstract {
		c.breaks([]Rule{10, also}, e, "partnerLink", "no partner link %q is declared here", name)
	}
	return link
}

func (c *checker) operation(e *document.Element) {
	c.names(e, "portType", "port type")
	link, role, stated := c.partnerLink(e, ofEvent(e, 84)), e.RoleUsed(), e.QName("portType")
	if link == nil {
		return
	}
	if !link.Has(role) && !c.Abstract {
		c.breaks([]Rule{10, ofEvent(e, 84)}, e, "partnerLink", "<%s> needs the %s of the partner link %q, which has none at line %d", e.Kind, role, link.Attr("name"), link.Pos.Line)
		if e.Has("portType") {
			c.errorAt(5, e, "portType", "the partner link %q has no %s for this port type to match", link.Attr("name"), role)
		}
	}
	if implied := link.Role(role); implied != nil && e.Attr("portType") != "" && stated != implied.PortType {
		c.breaks([]Rule{5, ofEvent(e, 84)}, e, "portType", "the %s of the partner link %q has the port type %s, not %s", role, link.Attr("name"), implied.PortType, e.Attr("portType"))
	}
	if portType, name := link.PortType(role), e.Attr("operation"); portType != nil && name != "" && e.Operation() == nil {
		c.breaks([]Rule{10, ofEvent(e, 84)}, e, "operation", "the port type %s has no operation %q", portType.Name, name)
	}
}

// answer checks that an invoke expects, and a reply gives, only an answer that the operation has.
func (c *checker) answer(e *document.Element) {
	operation, fault := e.Operation(), e.QName("faultName")
	switch {
	case operation == nil:
	case e.Is("invoke") && operation.Output == nil:
		if e.Attr("outputVariable") != "" {
			c.breaks([]Rule{47, 48}, e, "outputVariable", "the operation %q is one-way, so there is no answer for an outputVariable", operation.Name)
		}
		if parts := e.Child("fromParts"); parts != nil {
			c.breaks([]Rule{47, 53}, parts, "", "the operation %q is one-way, so there is no answer for <fromParts>", operation.Name)
		}
	case !e.Is("reply"):
	case operation.Output == nil:
		c.breaks([]Rule{10, 58}, e, "operation", "the operation %q is one-way, so it takes no reply", operation.Name)
	case fault.IsZero():
	case e.Sending() == nil:
		c.breaks([]Rule{10, 58}, e, "faultName", "the operation %q declares no fault %q", operation.Name, fault.Local)
	case fault.URI != operation.Document.TargetNamespace:
		c.warn(0, e, "the fault %s is taken to be the operation's, which is in the namespace %q", fault, operation.Document.TargetNamespace)
	}
}

func (c *checker) carries(e *document.Element, how carriage, use *wsdl.Use) {
	v, list := c.variableIn(e, how.variable), e.Child(how.list)
	if list != nil && e.Has(how.variable) && !e.IsOpaque(how.variable) {
		c.breaks(how.both, e, how.variable, "<%s> takes %s or <%s>, not both", e.Kind, how.variable, how.list)
	}
	for _, item := range list.All(how.item) {
		c.variableIn(item, how.partVariable)
	}
	if use == nil {
		return
	}
	c.needs(use.Origin, "message", use.Message)
	message := c.Definitions.Message(use.Message)
	if v != nil && v.Type != (document.Type{}) && !fits(v.Type, use.Message, message) {
		c.breaks(how.misfit, e, how.variable, "the variable %q has %s, but here it needs %s", v.Name, describe(v.Type), wanted(use.Message, message))
	} else if name := e.Attr(how.variable); v == nil && name != "" && !c.Abstract {
		c.breaks(how.misfit, e, how.variable, "%q must be a variable that has %s", name, wanted(use.Message, message))
	}
	if message == nil {
		return
	}
	c.usesMessage(message)
	switch {
	case list == nil && !e.Has(how.variable) && len(message.Parts) > 0:
		c.lacks(47, e, "<%s> needs %s or <%s>, since the message %s has parts", e.Kind, how.variable, how.list, message.Name)
	case list != nil && len(message.Parts) == 0:
		c.error(47, list, "the message %s has no parts, so <%s> must be left out", message.Name, how.list)
	}
	if list != nil {
		c.parts(list, how, message)
	}
}

// fits reports whether a variable of a type can hold a message, whose definition may be nil.
func fits(t document.Type, name wsdl.QName, message *wsdl.Message) bool {
	part := document.SoleElement(message)
	return !name.IsZero() && t.Message == name || part != nil && t.Element == part.Element
}

func wanted(name wsdl.QName, message *wsdl.Message) string {
	if part := document.SoleElement(message); part != nil {
		return fmt.Sprintf("the message %s or the element %s", name, part.Element)
	}
	return "the message " + name.String()
}

func noPart(message *wsdl.Message, name string) string {
	return fmt.Sprintf("the message %s, at %s, has no part %q", message.Name, message.Pos, name)
}

func (c *checker) parts(list *document.Element, how carriage, message *wsdl.Message) {
	named := map[string]bool{}
	for _, item := range list.All(how.item) {
		name := item.Attr("part")
		if named[name] = true; name != "" && message.Part(name) == nil {
			c.breaks(how.strange, item, "part", "%s", noPart(message, name))
		}
		if v := item.Variable(item.Attr(how.partVariable)); v != nil && !v.Message.IsZero() {
			c.warn(43, item, "the variable %q is a whole message, and cannot be copied to or from a part; this raises mismatchedAssignmentFailure", v.Name)
		}
	}
	for _, part := range message.Parts {
		if list.Is("toParts") && !named[part.Name] {
			c.lacks(50, list, "<toParts> has no <toPart> for the part %q of the message %s", part.Name, message.Name)
		}
	}
}

func (c *checker) correlation(e, correlation *document.Element) {
	set, operation, pattern := correlation.CorrelationSet(), e.Operation(), correlation.Attr("pattern")
	if name := correlation.Attr("set"); set == nil && name != "" && !c.Abstract {
		c.breaks([]Rule{10, ofEvent(e, 88)}, correlation, "set", "no correlation set %q is declared here", name)
	}
	messages := []*wsdl.Message{e.Sent(), e.Received()}
	switch {
	case !e.Is("invoke") && correlation.Has("pattern"):
		c.errorAt(46, correlation, "pattern", "only a correlation of an <invoke> has a pattern")
	case !e.Is("invoke") || operation == nil:
	case operation.Output == nil && correlation.Has("pattern"):
		c.errorAt(46, correlation, "pattern", "the operation %q is one-way, so its correlations have no pattern", operation.Name)
	case operation.Output != nil && !correlation.Has("pattern"):
		c.lacks(46, correlation, "the operation %q has an answer, so a correlation needs a pattern: request, response or request-response", operation.Name)
		return
	case pattern == "request":
		messages = messages[:1]
	case pattern == "response":
		messages = messages[1:]
	}
	for _, property := range set.Properties() {
		for _, message := range messages {
			if message != nil {
				c.aliased(correlation, "set", property, document.Type{Message: message.Name}, ofEvent(e, 88))
			}
		}
	}
}
