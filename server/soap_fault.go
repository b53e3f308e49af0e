package server

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/segno/segno"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/partner/soap/envelope"
)

const (
	// faultNamespace is for the faults that have none, since SOAP wants its codes qualified.
	faultNamespace = "urn:segno:fault"
	// standardFaultNamespace is WS-BPEL's own.
	standardFaultNamespace = "http://docs.oasis-open.org/wsbpel/2.0/process/executable"
)

// fault answers with the status that SOAP's binding to HTTP gives.
func (c *soapCall) fault(f *envelope.Fault) {
	status := http.StatusInternalServerError
	if c.version == envelope.V12 && f.Code == envelope.Sender {
		status = http.StatusBadRequest
	}
	c.faultWith(status, f)
}

func (c *soapCall) faultWith(status int, f *envelope.Fault) {
	action := ""
	if c.operation != nil {
		if i := slices.IndexFunc(c.operation.Faults, func(d envelope.DeclaredFault) bool { return d.Name == f.Subcode }); i >= 0 {
			action = c.operation.Faults[i].Action
		}
	}
	c.answer(status, c.version.ContentType(), envelope.WriteFault(c.version, c.addressing.Response(action), f))
}

// fail answers with one of the server's own errors. One that is about HTTP, and not about the message, keeps its status.
func (c *soapCall) fail(f *failure) {
	c.adviseRetry(f)
	fault := envelope.Faultf(envelope.Receiver, "%s: %s", f.body.Name, f.body.Message)
	if f.status < http.StatusInternalServerError && f.status != http.StatusTooManyRequests {
		fault.Code = envelope.Sender
	}
	// In SOAP 1.1 the name would take the place of Client or Server, by which clients decide whether to try again.
	if c.version == envelope.V12 {
		fault.Subcode = envelope.Name{URI: faultNamespace, Local: f.body.Name}
	}
	if f.status == refusals[f.body.Name] || f.status == http.StatusBadRequest {
		c.fault(fault)
	} else {
		c.faultWith(f.status, fault)
	}
}

// translate returns the fault with which a process has answered, or ended, as SOAP has it.
func (c *soapCall) translate(f *segno.Fault) *envelope.Fault {
	name := envelope.Name{Local: f.Name}
	if prefix, local, prefixed := strings.Cut(f.Name, ":"); prefixed && c.process.Namespaces[prefix] != "" {
		name = envelope.Name{URI: c.process.Namespaces[prefix], Local: local}
	}
	fault := &envelope.Fault{Code: envelope.Receiver, Reason: (&segno.Fault{Name: name.Local, Message: f.Message}).Error()}
	for _, declared := range c.operation.Faults {
		if name != declared.Name && name != (envelope.Name{Local: declared.Name.Local}) {
			continue
		}
		name = declared.Name
		if detail, err := declared.Detail(f.Data); err == nil {
			fault.Subcode, fault.Detail = name, detail
			return fault
		}
	}
	if name.URI == "" && interp.IsStandardFault(name.Local) {
		name.URI = standardFaultNamespace
	} else if name.URI == "" {
		name.URI = faultNamespace
	}
	if xmltree.IsNCName(name.Local) {
		fault.Subcode = name
	}
	fault.Detail = detailOf(f.Data)
	return fault
}

// detailOf returns data that no WSDL describes: an element as it is, a message as its parts, and anything else as text or JSON.
func detailOf(data expr.Value) []*xmltree.Node {
	switch data := data.(type) {
	case nil:
		return nil
	case *xmltree.Node:
		return []*xmltree.Node{data}
	case map[string]any:
		if parts, ok := partsAsDetail(data); ok {
			return parts
		}
	}
	return []*xmltree.Node{textElement(`data xmlns="`+faultNamespace+`"`, data)}
}

func partsAsDetail(message map[string]any) (parts []*xmltree.Node, ok bool) {
	for _, name := range slices.Sorted(maps.Keys(message)) {
		switch part := message[name].(type) {
		case *xmltree.Node:
			parts = append(parts, part)
		case nil, []any, map[string]any:
			return nil, false
		default:
			if _, err := xmltree.ParseText("<" + name + "/>"); err != nil || !xmltree.IsNCName(name) {
				return nil, false
			}
			parts = append(parts, textElement(name, part))
		}
	}
	return parts, true
}

func textElement(tag string, value expr.Value) *xmltree.Node {
	text := strings.Map(func(r rune) rune {
		if xmltree.IsCharacter(r) {
			return r
		}
		return '\uFFFD'
	}, expr.Text(value))
	// Neither can fail: the tag is well-formed, and XML can hold the text.
	element, _ := xmltree.ParseText("<" + tag + "/>")
	element, _ = element.With(map[int][]xmltree.Piece{0: {{Text: text}}})
	return element
}
