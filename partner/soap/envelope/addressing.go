package envelope

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/segno/segno/expr/xmltree"
)

// WSA is the namespace of WS-Addressing 1.0.
const WSA = "http://www.w3.org/2005/08/addressing"

const (
	wsa2004    = "http://schemas.xmlsoap.org/ws/2004/08/addressing"
	wsa2003    = "http://schemas.xmlsoap.org/ws/2003/03/addressing"
	serviceRef = "http://docs.oasis-open.org/wsbpel/2.0/serviceref"

	// Each parameter repeats the declarations that it shares with the others, so their number has a limit.
	maxParameters = 64
)

func isAddressing(uri string) bool { return uri == WSA || uri == wsa2004 || uri == wsa2003 }

// Anonymous returns the address that stands for the HTTP response, in a namespace of WS-Addressing.
func Anonymous(namespace string) string {
	if namespace == WSA {
		return WSA + "/anonymous"
	}
	return namespace + "/role/anonymous"
}

// Addressing is the WS-Addressing headers of a message. The zero value is none.
type Addressing struct {
	Namespace                        string
	To, Action, MessageID, RelatesTo string
	ReplyTo, From                    Reference
	// Parameters are those of the reference that the message is sent to. They are written, and not read.
	Parameters []*xmltree.Node
}

// Reference is an endpoint reference. The zero value is none.
type Reference struct {
	Namespace, Address string
	Parameters         []*xmltree.Node
}

// ReadReference reads a wsa:EndpointReference, alone or in a sref:service-ref.
func ReadReference(n *xmltree.Node) (Reference, error) {
	at := 0
	if inner := children(n, 0); nameAt(n, 0) == (Name{serviceRef, "service-ref"}) && len(inner) == 1 {
		at = inner[0]
	}
	if name := n.Name(at); !isAddressing(name.URI) || name.Local != "EndpointReference" {
		return Reference{}, errors.New("it is no EndpointReference of WS-Addressing")
	}
	return referenceAt(n, at)
}

func referenceAt(n *xmltree.Node, at int) (Reference, error) {
	r := Reference{Namespace: n.Name(at).URI, Address: childText(n, at, "Address")}
	if r.Address == "" {
		return Reference{}, errors.New("it has no Address")
	}
	var parameters []int
	for _, list := range []string{"ReferenceProperties", "ReferenceParameters"} {
		if i := child(n, at, list); i != 0 {
			parameters = append(parameters, children(n, i)...)
		}
	}
	if len(parameters) > maxParameters {
		return Reference{}, fmt.Errorf("it has more than %d reference parameters", maxParameters)
	}
	for _, i := range parameters {
		r.Parameters = append(r.Parameters, extract(n, i))
	}
	return r, nil
}

// Addressing reads the headers, but for From. Of those in several namespaces, the first one's count.
func (e *Envelope) Addressing() (Addressing, *Fault) {
	var a Addressing
	fields := map[string]*string{"To": &a.To, "Action": &a.Action, "MessageID": &a.MessageID, "RelatesTo": &a.RelatesTo}
	seen := map[string]bool{}
	for _, at := range e.headers {
		name := e.root.Name(at)
		if !isAddressing(name.URI) || name.URI != cmp.Or(a.Namespace, name.URI) {
			continue
		}
		a.Namespace = name.URI
		switch field := fields[name.Local]; {
		case seen[name.Local] && name.Local != "RelatesTo":
			return a, Faultf(Sender, "there is more than one wsa:%.80s header", name.Local)
		case field != nil:
			*field = strings.TrimSpace(e.root.TextAt(at))
		case name.Local == "ReplyTo":
			var err error
			if a.ReplyTo, err = referenceAt(e.root, at); err != nil {
				return a, Faultf(Sender, "the wsa:ReplyTo header: %v", err)
			}
		}
		seen[name.Local] = true
	}
	return a, nil
}

func (a Addressing) hasCallback() bool {
	return !slices.Contains([]string{"", Anonymous(a.Namespace), WSA + "/none"}, a.ReplyTo.Address)
}

// Callback returns a request's ReplyTo as a sref:service-ref, with a wsa:RelatesTo for the request among its
// parameters. It returns nil if there is no address to call.
func (a Addressing) Callback() *xmltree.Node {
	if !a.hasCallback() {
		return nil
	}
	parameters := texts(a.ReplyTo.Parameters)
	if a.MessageID != "" {
		parameters = append(parameters, tag("wsa:RelatesTo", "", escape(a.MessageID)))
	}
	reference := a.reference("wsa:EndpointReference", a.ReplyTo.Address, parameters)
	return mustParse(tag("sref:service-ref", ` xmlns:sref="`+serviceRef+`" xmlns:wsa="`+a.Namespace+`"`, reference))
}

// Response returns the headers for the HTTP response to a request: none if the request had none. An empty action is that of a fault.
func (a Addressing) Response(action string) Addressing {
	if a.Namespace == "" {
		return Addressing{}
	}
	fault := a.Namespace + "/fault"
	if a.Namespace == WSA {
		fault = WSA + "/soap/fault"
	}
	response := Addressing{Namespace: a.Namespace, To: Anonymous(a.Namespace), Action: cmp.Or(action, fault), RelatesTo: a.MessageID}
	if !a.hasCallback() {
		response.Parameters = a.ReplyTo.Parameters
	}
	return response
}

// reference, like headers, needs the prefix wsa declared around it.
func (a Addressing) reference(name, address string, parameters []string) string {
	var list string
	if len(parameters) > 0 && a.Namespace == wsa2003 {
		list = tag("wsa:ReferenceProperties", "", parameters...)
	} else if len(parameters) > 0 {
		list = tag("wsa:ReferenceParameters", "", parameters...)
	}
	return tag(name, "", tag("wsa:Address", "", escape(address)), list)
}

func (a Addressing) headers() string {
	var parameters []string
	for _, p := range a.Parameters {
		// A reference may be a stranger's, and must not say where the message goes or what it is.
		if name := p.Name(0); !isAddressing(name.URI) {
			parameters = append(parameters, a.marked(p))
		} else if name.Local == "RelatesTo" {
			a.RelatesTo = cmp.Or(a.RelatesTo, strings.TrimSpace(p.Text()))
		}
	}
	var b strings.Builder
	for _, h := range [][2]string{{"To", a.To}, {"Action", a.Action}, {"MessageID", a.MessageID}, {"RelatesTo", a.RelatesTo}} {
		if h[1] != "" {
			b.WriteString(tag("wsa:"+h[0], "", escape(h[1])))
		}
	}
	if a.From.Address != "" {
		b.WriteString(a.reference("wsa:From", a.From.Address, texts(a.From.Parameters)))
	}
	if a.ReplyTo.Address != "" {
		b.WriteString(a.reference("wsa:ReplyTo", a.ReplyTo.Address, texts(a.ReplyTo.Parameters)))
	}
	return b.String() + strings.Join(parameters, "")
}

// marked returns a reference parameter as a header, which in WS-Addressing 1.0 says that it is one.
func (a Addressing) marked(parameter *xmltree.Node) string {
	if _, marked := parameter.Attribute(0, WSA, "IsReferenceParameter"); marked || a.Namespace != WSA {
		return parameter.String()
	}
	taken := map[string]bool{}
	for _, ns := range parameter.Namespaces(0) {
		taken[ns.Prefix] = true
	}
	mark := ` wsa:IsReferenceParameter="true"`
	for i, prefix := 1, "wsa"; taken[prefix]; i++ {
		prefix = fmt.Sprint("wsa", i)
		mark = fmt.Sprintf(` xmlns:%s="%s" %[1]s:IsReferenceParameter="true"`, prefix, WSA)
	}
	start := "<" + parameter.Name(0).String()
	return start + mark + strings.TrimPrefix(parameter.String(), start)
}
