package wsdl

import (
	"fmt"
	"slices"
)

const wsdlPrefix = ` xmlns:wsdl="` + Namespace + `"`

func (w *publisher) addImports() {
	for _, d := range w.missing {
		fmt.Fprintf(w, "<wsdl:import%s%s%s/>\n  ", wsdlPrefix, attribute("namespace", d.TargetNamespace), attribute("location", w.locationOf(d)))
	}
}

// reference returns an attribute that is a QName, with the declaration that it needs.
func reference(name string, to QName) string {
	if to.URI == "" {
		return ` xmlns=""` + attribute(name, to.Local)
	}
	return attribute("xmlns:tns", to.URI) + attribute(name, "tns:"+to.Local)
}

// addService adds one with a port for each binding. If there are none, it adds one for each version of SOAP.
func (w *publisher) addService() {
	var ports string
	for version, port := range w.ports {
		soap, suffix := attribute("xmlns:soap", soapNamespaces[version]), []string{"Soap", "Soap12"}[version]
		var binding QName
		switch {
		case port.Binding == nil:
			binding = w.unused("binding", port.PortType.Name.Local+suffix)
			w.addBinding(port, binding.Local, soap)
		case port.Binding.Version == Version(version):
			binding = port.Binding.Name
		default:
			continue
		}
		ports += fmt.Sprintf("    <wsdl:port%s%s>\n      <soap:address%s%s/>\n    </wsdl:port>\n",
			attribute("name", w.name+suffix), reference("binding", binding), soap, attribute("location", w.address))
	}
	fmt.Fprintf(w, "  <wsdl:service%s%s>\n%s  </wsdl:service>\n", wsdlPrefix, attribute("name", w.name), ports)
}

// unused returns a name that nothing of a kind has. A binding to another protocol has one too.
func (w *publisher) unused(kind, local string) QName {
	others := w.document.origin(0).all(Namespace, kind)
	name := QName{w.document.TargetNamespace, local}
	for w.set.byName[key{kind, name}] != nil || slices.ContainsFunc(others, func(o Origin) bool { return o.get("name") == name.Local }) {
		name.Local += "_"
	}
	return name
}

func style(o *PortOperation) string {
	if o.Input.Wrapper.IsZero() {
		return "document"
	}
	return "rpc"
}

func (w *publisher) addBinding(port *Port, name, soap string) {
	usual := "document"
	if len(port.Operations) > 0 {
		usual = style(port.Operations[0])
	}
	fmt.Fprintf(w, "  <wsdl:binding%s%s%s%s>\n", wsdlPrefix, soap, attribute("name", name), reference("type", port.PortType.Name))
	fmt.Fprintf(w, "    <soap:binding style=%q transport=\"http://schemas.xmlsoap.org/soap/http\"/>\n", usual)
	for _, o := range port.Operations {
		abstract := port.PortType.Operation(o.Name)
		body := `<soap:body use="literal"` + optional("namespace", o.Input.Wrapper.URI) + `/>`
		fmt.Fprintf(w, "    <wsdl:operation%s>\n", attribute("name", o.Name))
		fmt.Fprintf(w, "      <soap:operation%s style=%q/>\n", attribute("soapAction", o.SOAPAction), style(o))
		fmt.Fprintf(w, "      <wsdl:input%s>%s</wsdl:input>\n", optional("name", abstract.Input.Name), body)
		if abstract.Output != nil {
			fmt.Fprintf(w, "      <wsdl:output%s>%s</wsdl:output>\n", optional("name", abstract.Output.Name), body)
		}
		for _, f := range o.Faults {
			fmt.Fprintf(w, "      <wsdl:fault%s><soap:fault%[1]s use=\"literal\"/></wsdl:fault>\n", attribute("name", f.Name.Local))
		}
		w.WriteString("    </wsdl:operation>\n")
	}
	w.WriteString("  </wsdl:binding>\n")
}
