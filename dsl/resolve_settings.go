package dsl

import (
	"fmt"
	"strings"
	"time"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/dsl/wsdl"
	"github.com/segno/segno/expr"
)

// settings resolves the keys that only the process has.
func (r *resolver) settings(f *fields) {
	r.namespaces(f.get("namespaces"))
	r.process.Zone = r.zone(f.get("timeZone"))
	r.context = &expr.Context{
		Language:   r.language(f.get("language")),
		Namespaces: r.process.Namespaces,
		Zone:       r.process.Zone,
	}
	r.process.StandardUndo, r.process.SharedKeys = r.standardUndo(f.get("undo")), f.isTrue("sharedKeys")
	r.imports(f.get("imports"))
	r.uses(f.get("uses"))
	r.services(f.get("services"))
	if f.has("imports") {
		r.context.Imported = &expr.Imported{Services: r.serviceNames, Fault: r.process.checkedFaultName}
	}
	r.constants(f.get("constants"))
	r.partners(f.get("partners"))
	r.operations(f.get("operations"))
	r.variables.declare("instance", &declaration{origin: builtIn})
}

func (r *resolver) language(n *source.Node) expr.Language {
	if n == nil {
		return expr.LanguageExpr
	}
	if n.Text != "expr" && n.Text != "xpath" {
		r.errorf(n.Pos, "unknown language %q: language must be expr or xpath", shorten(n.Text))
	}
	if strings.HasPrefix(strings.ToLower(n.Text), "x") {
		return expr.LanguageXPath
	}
	return expr.LanguageExpr
}

func (r *resolver) standardUndo(n *source.Node) bool {
	if n != nil && n.Text != "safe" && n.Text != "standard" {
		r.errorf(n.Pos, "undo must be safe or standard, not %s", describe(n))
	}
	return n != nil && n.Text == "standard"
}

func (r *resolver) zone(n *source.Node) *time.Location {
	if n == nil {
		return time.UTC
	}
	zone, err := expr.LoadZone(n.Text)
	if err != nil {
		r.errorf(n.Pos, "unknown time zone %q: timeZone must be an IANA zone, such as Europe/Berlin or UTC", shorten(n.Text))
		return time.UTC
	}
	return zone
}

// bpelNamespace is where WS-BPEL's faults are, which here have no prefix.
const bpelNamespace = "http://docs.oasis-open.org/wsbpel/2.0/process/executable"

func (r *resolver) namespaces(n *source.Node) {
	p := r.process
	p.Namespaces, p.prefixes = r.file.Namespaces(entriesOf(n)), map[string]string{bpelNamespace: ""}
	for _, e := range entriesOf(n) {
		prefix := e.Key.Text
		uri, ok := p.Namespaces[prefix]
		if !ok {
			continue
		}
		if _, ok := p.prefixes[uri]; !ok {
			p.prefixes[uri] = prefix + ":"
		}
		r.prefixNames = append(r.prefixNames, prefix)
	}
}

// FaultName returns a fault's name as the compiled process has it: under the first prefix declared for its URI.
// A partner may also write it {uri}local.
func (p *Process) FaultName(written string) string {
	if uri, local, braced := strings.Cut(written, "}"); braced && local != "" && strings.HasPrefix(uri, "{") {
		return p.prefixed(wsdl.QName{URI: uri[1:], Local: local})
	}
	prefix, local, prefixed := strings.Cut(written, ":")
	if uri, ok := p.Namespaces[prefix]; ok && prefixed {
		return p.prefixes[uri] + local
	}
	return written
}

func (p *Process) checkedFaultName(written string) (string, error) {
	if prefix, local, prefixed := strings.Cut(written, ":"); written == "" || prefixed && (local == "" || p.Namespaces[prefix] == "") {
		return "", fmt.Errorf("%q is not the name of a fault: it must be a name, with no prefix or one that is declared under namespaces", shorten(written))
	}
	return p.FaultName(written), nil
}

func (r *resolver) fault(n *source.Node) string {
	name := r.name(n, "a fault")
	if prefix, local, prefixed := strings.Cut(name, ":"); prefixed {
		if local == "" {
			r.errorf(n.Pos, "the fault name %q needs a name after its prefix", shorten(name))
		} else if _, ok := r.process.Namespaces[prefix]; !ok {
			r.unknown(n.Pos, "prefix", prefix,
				"the prefix of a fault name must be declared under namespaces, and the standard faults have none", r.prefixNames)
		}
	}
	return r.process.FaultName(name)
}

// faults resolves the name or list of names under key. It returns nil only if the key is not written.
func (r *resolver) faults(f *fields, key string) []string {
	if !f.has(key) {
		return nil
	}
	n := f.get(key)
	if n != nil && n.Kind == source.List && len(n.Items) == 0 {
		r.errorf(f.pos(key), "%s cannot be an empty list: it needs the name of at least one fault", key)
	}
	faults := []string{}
	for _, item := range r.names(n, "a fault") {
		faults = append(faults, r.fault(item))
	}
	return faults
}

func (r *resolver) partners(n *source.Node) {
	r.process.Partners = map[string]*Partner{}
	for _, e := range entriesOf(n) {
		name := r.name(e.Key, "a partner")
		if before, _, dotted := strings.Cut(name, "."); dotted {
			r.errorf(e.Key.Pos, "the name of the partner %q cannot have a dot, which in PARTNER.OP starts the operation", shorten(name))
			r.lost.words[before] = true
		}
		partner := &Partner{Name: name, Pos: e.Key.Pos, Answers: map[string]*Schema{}, Signatures: map[string]Signature{}}
		binding, portType := withoutPortType(e.Value)
		partner.Binding, partner.PortType = ReadBinding(r.file, binding, r.context), r.portType(portType)
		r.process.Partners[name] = partner
		r.partnerNames = append(r.partnerNames, name)
	}
}

// endpoint resolves PARTNER.OP, and returns "" for both if it cannot.
func (r *resolver) endpoint(f *fields) (partner, operation string) {
	n := f.head()
	name := r.name(n, "a partner and its operation")
	if name == "" {
		return "", ""
	}
	partner, operation, _ = strings.Cut(name, ".")
	p := r.process.Partners[partner]
	switch {
	case partner == "" || operation == "":
		r.errorf(n.Pos, "%s must be PARTNER.OP, a partner, a dot and an operation, not %q", f.form.head(), shorten(name))
	case p == nil:
		r.unknown(n.Pos, "partner", partner, "a partner must be declared under partners", r.partnerNames)
	default:
		p.Operations = append(p.Operations, operation)
		return partner, operation
	}
	r.lost.words[name] = true
	return "", ""
}
