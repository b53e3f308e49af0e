package envelope

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
)

// Code says whose mistake a fault is, in the words of SOAP 1.2.
type Code string

// The codes. SOAP 1.1 calls the first two Client and Server.
const (
	Sender          Code = "Sender"
	Receiver        Code = "Receiver"
	MustUnderstand  Code = "MustUnderstand"
	VersionMismatch Code = "VersionMismatch"
)

// Fault is a SOAP fault to be written.
type Fault struct {
	Code Code
	// Subcode may be zero. SOAP 1.1 has none, so there it takes the code's place.
	Subcode Name
	Reason  string
	Detail  []*xmltree.Node

	notUnderstood Name
}

// Faultf returns a fault with no detail.
func Faultf(code Code, format string, args ...any) *Fault {
	return &Fault{Code: code, Reason: fmt.Sprintf(format, args...)}
}

// Detail returns a declared fault's data as the detail of a Fault.
func (d DeclaredFault) Detail(data expr.Value) ([]*xmltree.Node, error) {
	parts, err := d.partsOf(data)
	if err != nil {
		return nil, err
	}
	return elementsOf(d.Body, parts)
}

// WriteFault returns the envelope of a fault.
func WriteFault(v Version, a Addressing, f *Fault) []byte {
	var detail string
	if len(f.Detail) > 0 {
		detail = tag(map[Version]string{V11: "detail", V12: "soap:Detail"}[v], "", texts(f.Detail)...)
	}
	subcode, declaration := f.Subcode.written("fault")
	if v == V11 {
		code := cmp.Or(map[Code]Code{Sender: "Client", Receiver: "Server"}[f.Code], f.Code)
		fields := tag("faultcode", declaration, escape(cmp.Or(subcode, "soap:"+string(code)))) + tag("faultstring", "", escape(f.Reason))
		return write(v, a, nil, []string{tag("soap:Fault", "", fields, detail)})
	}
	if subcode != "" {
		subcode = tag("soap:Subcode", "", tag("soap:Value", declaration, escape(subcode)))
	}
	var headers []string
	if name, declaration := f.notUnderstood.written("header"); name != "" {
		headers = []string{tag("soap:NotUnderstood", declaration+` qname="`+name+`"`)}
	}
	return write(v, a, headers, []string{tag("soap:Fault", "",
		tag("soap:Code", "", tag("soap:Value", "", "soap:"+string(f.Code)), subcode),
		tag("soap:Reason", "", tag("soap:Text", ` xml:lang="en"`, escape(f.Reason))),
		detail)})
}

// Raised returns the fault that an envelope holds as a process sees it, or nil if it holds none. A declared one has
// the name of its declaration, and its message as data. Any other has the name of its first detail element, which
// is its data, or else that of its most specific code. Names are {uri}local.
func (e *Envelope) Raised(declared []DeclaredFault) *expr.Fault {
	if len(e.entries) == 0 || nameAt(e.root, e.entries[0]) != e.Version.name("Fault") {
		return nil
	}
	code, reason, detail := e.faultFields(e.entries[0])
	raised := &expr.Fault{Name: cmp.Or(code.String(), expr.Rejected), Message: reason}
	var entries []int
	if detail != 0 {
		entries = children(e.root, detail)
		if text := strings.TrimSpace(e.root.TextAt(detail)); text != "" {
			raised.Data = text
		}
	}
	if len(entries) > 0 {
		raised.Name, raised.Data = nameAt(e.root, entries[0]).String(), extract(e.root, entries[0])
	}
	// Several faults may be declared with one element, and then only the code can tell them apart.
	found := false
	for _, d := range declared {
		named := d.Name.Local == code.Local
		if !named && (found || len(d.Body) == 0) {
			continue
		}
		if message, ok := e.detailAs(d, entries); ok {
			raised.Name, raised.Data, found = d.Name.String(), message, true
		}
	}
	return raised
}

// detailAs passes over the elements that some servers add to a detail, such as a stack trace.
func (e *Envelope) detailAs(d DeclaredFault, entries []int) (message map[string]any, ok bool) {
	detail := Envelope{root: e.root, entries: slices.DeleteFunc(slices.Clone(entries), func(at int) bool {
		return !slices.ContainsFunc(d.Body, func(p Part) bool { return p.is(nameAt(e.root, at)) })
	})}
	message, fault := detail.Message(d.Layout)
	return message, fault == nil
}

// faultFields returns the position of the detail, or 0.
func (e *Envelope) faultFields(at int) (code Name, reason string, detail int) {
	n := e.root
	if e.Version == V11 {
		return qualifiedName(n, child(n, at, "faultcode")), childText(n, at, "faultstring"), child(n, at, "detail")
	}
	value := 0
	for level := child(n, at, "Code"); level != 0; level = child(n, level, "Subcode") {
		value = cmp.Or(child(n, level, "Value"), value)
	}
	if reasons := child(n, at, "Reason"); reasons != 0 {
		reason = childText(n, reasons, "Text")
	}
	return qualifiedName(n, value), reason, child(n, at, "Detail")
}

// qualifiedName reads the text of an element, if at is not 0. A prefix that is not declared stands for no namespace.
func qualifiedName(n *xmltree.Node, at int) Name {
	if at == 0 {
		return Name{}
	}
	prefix, local, prefixed := strings.Cut(strings.TrimSpace(n.TextAt(at)), ":")
	if !prefixed {
		prefix, local = "", prefix
	}
	for _, ns := range n.Namespaces(at) {
		if ns.Prefix == prefix && local != "" {
			return Name{ns.URI, local}
		}
	}
	return Name{Local: local}
}
