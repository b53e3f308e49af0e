package analysis

import "github.com/segno/segno/dsl/wsdl"

// portTypes checks SA00001 and SA00002, for those in the files that the process imports itself and those that it uses.
func (c *checker) portTypes() {
	used := map[*wsdl.PortType]bool{}
	for _, link := range c.all("partnerLink") {
		used[link.PortType("myRole")], used[link.PortType("partnerRole")] = true, true
	}
	for _, portType := range c.Definitions.PortTypes {
		if i := c.importOf[portType.Document.Path]; !used[portType] && (i == nil || i.Document != portType.Document) {
			continue
		}
		seen := map[string]bool{}
		for _, operation := range portType.Operations {
			switch {
			case operation.Input == nil && operation.Output != nil:
				c.errorIn(1, operation.Pos, "the operation %q is a notification, with an output and no input, which a process cannot have", operation.Name)
			case operation.OutputFirst:
				c.errorIn(1, operation.Pos, "the operation %q is a solicit-response, with its output before its input, which a process cannot have", operation.Name)
			}
			if seen[operation.Name] {
				c.errorIn(2, operation.Pos, "the port type %q has another operation named %q", portType.Name.Local, operation.Name)
			}
			seen[operation.Name] = true
		}
	}
}

// partnerLinks checks SA00016 to SA00018.
func (c *checker) partnerLinks() {
	for _, list := range c.all("partnerLinks") {
		c.unique(18, list.All("partnerLink"), "name", "a partner link %q is already declared")
	}
	for _, e := range c.all("partnerLink") {
		roles := present(e, "myRole", "partnerRole")
		if len(roles) == 0 {
			c.lacks(16, e, "the partner link %q needs myRole, partnerRole or both", e.Attr("name"))
		}
		if e.Has("initializePartnerRole") && !e.Has("partnerRole") && !c.Abstract {
			c.errorAt(17, e, "initializePartnerRole", "the partner link %q has no partnerRole to initialize", e.Attr("name"))
		}
		if !c.names(e, "partnerLinkType", "partner link type") {
			continue
		}
		for _, attribute := range roles {
			if role := e.Role(attribute); role != nil {
				c.needs(role.Origin, "port type", role.PortType)
			} else if !e.IsOpaque(attribute) {
				c.errorAt(10, e, attribute, "the partner link type %s has no role %q", e.Attr("partnerLinkType"), e.Attr(attribute))
			}
		}
	}
}
