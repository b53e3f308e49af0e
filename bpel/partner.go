package bpel

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/bpel/layout"
	"github.com/segno/segno/dsl/wsdl"
	"github.com/segno/segno/expr/xmltree"
)

// A partnerLink is a service, a partner or both. Declarations in several scopes share one if they agree in
// name and port types.
type partnerLink struct {
	declaration      *document.Element
	mine, theirs     *wsdl.PortType
	service, partner string
	// endpoint is the variable that has the partner's address, if one is needed.
	endpoint string
	// assigned has the from-spec of each copy to the link.
	assigned []*document.Element
	invoked  bool
}

func (t *translator) declarePartnerLinks() {
	taken := vocabulary{}
	for e := range t.root.Walk() {
		if !e.Is("partnerLink") {
			continue
		}
		mine, theirs := e.PortType("myRole"), e.PortType("partnerRole")
		i := slices.IndexFunc(t.partnerLinks, func(l *partnerLink) bool {
			return l.declaration.Attr("name") == e.Attr("name") && l.mine == mine && l.theirs == theirs
		})
		if i < 0 {
			name := taken.fresh(withoutDots(cmp.Or(e.Attr("name"), "partner")))
			i, t.partnerLinks = len(t.partnerLinks), append(t.partnerLinks, &partnerLink{declaration: e, mine: mine, theirs: theirs, service: name, partner: name})
		}
		t.declaredAs[e] = t.partnerLinks[i]
	}
	needsEndpoint := map[*partnerLink]bool{}
	for e := range t.root.Walk() {
		switch link := t.declaredAs[e.PartnerLink()]; {
		case link == nil:
		case e.Is("invoke"):
			link.invoked = true
			needsEndpoint[link] = needsEndpoint[link] || link.mine != nil
		case e.Is("to"):
			link.assigned, needsEndpoint[link] = append(link.assigned, e.Parent.Child("from")), true
		case e.Is("from") && e.Attr("endpointReference") != "myRole":
			needsEndpoint[link] = true
		}
	}
	for _, link := range t.partnerLinks {
		if t.confusesKinds(link) {
			link.partner = taken.fresh(link.service + "Partner")
		}
		if needsEndpoint[link] {
			link.endpoint = t.newVariable(link.partner + "Endpoint")
		}
	}
}

// confusesKinds reports whether LINK.OP would name both a message that is received and another that is sent.
func (t *translator) confusesKinds(link *partnerLink) bool {
	return link.mine != nil && link.theirs != link.mine && slices.ContainsFunc(link.mine.Operations, func(o *wsdl.Operation) bool {
		return link.theirs.Operation(o.Name) != nil && t.isShared(o.Name, link)
	})
}

// isShared reports whether another service than that of a link has an operation.
func (t *translator) isShared(operation string, link *partnerLink) bool {
	return slices.ContainsFunc(t.partnerLinks, func(other *partnerLink) bool { return other != link && other.mine.Operation(operation) != nil })
}

// operationName names the operation of something that receives or replies.
func (t *translator) operationName(e *document.Element) string {
	name := cmp.Or(e.Attr("operation"), "opaque")
	if link := t.declaredAs[e.PartnerLink()]; link != nil && t.isShared(name, link) {
		return link.service + "." + name
	}
	return name
}

func (t *translator) declareEndpoints(scope *document.Element, d *declarations) {
	for _, e := range scope.All("partnerLinks", "partnerLink") {
		if link := t.declaredAs[e]; link.endpoint != "" {
			d.types.Set(link.endpoint, headed("endpoint", layout.Text(link.partner)).Inline())
		}
	}
}

func (t *translator) services() *layout.Node {
	n := layout.Map()
	for _, link := range t.partnerLinks {
		if link.mine != nil {
			portType := layout.Text(t.prefixes.name(link.mine.Name, link.declaration)).Note(t.within(link.declaration)...)
			portType.Origin = link.declaration
			n.Set(link.service, portType)
		}
	}
	return n.IfAny()
}

func (t *translator) partners() *layout.Node {
	n := layout.Map()
	for _, link := range t.partnerLinks {
		if link.theirs == nil {
			continue
		}
		address := t.address(link)
		partner := headed("portType", layout.Text(t.prefixes.name(link.theirs.Name, link.declaration))).
			Set("soap", nameOrNothing(address)).
			Set("allow", t.allow(link, address))
		partner.Origin = link.declaration
		n.Set(link.partner, partner.Note(t.within(link.declaration)...))
	}
	return n.IfAny()
}

// origin returns the scheme, host and port of an address, or "" if it is no URL that can be called.
func origin(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || strings.Contains(address, "${") {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

// address returns that of the first port of the partner's port type, or "".
func (t *translator) address(link *partnerLink) string {
	why := "no WSDL has a service for it"
	for _, port := range t.Definitions.PortsOf(link.theirs.Name) {
		if origin(port.Address) != "" {
			return port.Address
		}
		why = "its WSDL gives " + xpathText(port.Address) + ", which is no URL"
	}
	if link.invoked && link.assigned == nil {
		t.warn(link.declaration.Pos, "the partner %s has no address, as %s: write one after soap, or in bindings.yaml", link.partner, why)
	}
	return ""
}

// notInAllow is the end of an address that an entry of allow cannot have.
var notInAllow = regexp.MustCompile(`[?#].*|/[^/?#]*\*.*`)

// allow lists the other addresses that the process itself spells out, and warns if more may be needed.
func (t *translator) allow(link *partnerLink, address string) *layout.Node {
	var allowed []string
	computed := link.mine != nil
	for _, from := range link.assigned {
		literal := from.Child("literal")
		if literal == nil {
			computed = true
		} else if other := addressIn(literal.Node()); origin(other) != "" && origin(other) != origin(address) {
			if other = notInAllow.ReplaceAllString(other, ""); !slices.Contains(allowed, other) {
				allowed = append(allowed, other)
			}
		}
	}
	if computed && link.invoked {
		t.warn(link.declaration.Pos, "the partner %s may get its address at run time, from a copy or a ReplyTo: "+
			"unless that is on the host of its soap, list it under allow", link.partner)
	}
	return layout.Names(allowed...).IfAny()
}

func addressIn(reference *xmltree.Node) string {
	for at := range reference.Len() {
		if reference.Kind(at) == xmltree.Element && reference.Name(at).Local == "Address" {
			return strings.TrimSpace(reference.TextAt(at))
		}
	}
	return ""
}
