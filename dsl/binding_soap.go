package dsl

import (
	"slices"
	"strings"
	"unicode"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// SOAPBinding calls a partner by SOAP.
type SOAPBinding struct {
	// HTTP is how envelopes travel. Its URL is empty if only an endpoint reference gives the address, and
	// of its operations only the headers count.
	HTTP HTTPBinding
	// Version is 1.1, 1.2, or empty for that of the WSDL.
	Version string
	// Addressing is nil if the binding does not say whether calls have WS-Addressing headers.
	Addressing *bool
	// Actions has the SOAP action of the operations that the binding gives one.
	Actions map[string]string
}

var soapBinding = connector{
	name: "soap",
	keys: object{
		"soap":       object{"type": []any{"string", "null"}, "description": "The URL, which may hold ${env.NAME}. With none, the address comes from an endpoint reference."},
		"version":    object{"enum": []any{1.1, 1.2, "1.1", "1.2"}, "description": "The version of SOAP (that of the WSDL, else 1.1)."},
		"addressing": object{"type": "boolean", "description": "Whether calls have WS-Addressing headers (those that need them)."},
		"operations": object{
			"type": []any{"object", "null"}, "description": "The action and the headers of each operation.",
			"additionalProperties": object{"type": "object", "additionalProperties": false, "properties": object{
				"action":  object{"type": "string", "description": "The SOAP action (that of the WSDL, else none)."},
				"headers": httpOptionKeys["headers"],
			}},
		},
		"headers": httpOptionKeys["headers"],
		"allow":   httpAllowSchema,
		"oauth2":  oauth2Schema,
		"tls":     tlsFilesSchema,
	},
	read: readSOAPBinding,
}

func readSOAPBinding(f *source.File, n *source.Node, c *expr.Context) any {
	b := &SOAPBinding{Actions: map[string]string{}, HTTP: HTTPBinding{
		HTTPOptions: HTTPOptions{Headers: readHTTPHeaders(f, n.Get("headers"), n, c)}, Operations: map[string]HTTPOperation{},
		Allow: readHTTPAllow(f, n.Get("allow")), OAuth2: readOAuth2(f, n.Get("oauth2")), TLS: readTLSFiles(f, n.Get("tls")),
	}}
	if url := n.Get("soap"); url.Kind != source.Null {
		b.HTTP.URL = readHTTPURL(f, url, "soap")
	}
	if version := n.Get("version"); version != nil {
		if b.Version = version.Text; b.Version != "1.1" && b.Version != "1.2" {
			f.Errorf(version.Pos, "version must be 1.1 or 1.2")
		}
	}
	if addressing := n.Get("addressing"); addressing != nil {
		if b.Addressing = new(addressing.Text == "true"); addressing.Kind != source.Bool {
			f.Errorf(addressing.Pos, "addressing must be true or false")
		}
	}
	for _, entry := range bindingEntries(f, n.Get("operations"), "operations", "an operation to its action and headers") {
		name, operation := entry.Key.Text, entry.Value
		if !hasHTTPKeys(f, operation, "an operation", nil, "action", "headers") {
			continue
		}
		b.HTTP.Operations[name] = HTTPOperation{HTTPOptions: HTTPOptions{Headers: readHTTPHeaders(f, operation.Get("headers"), n, c)}}
		if action := operation.Get("action"); action != nil {
			if b.Actions[name] = action.Text; action.Kind != source.Text || strings.Contains(action.Text, "${") || strings.ContainsFunc(action.Text, unicode.IsControl) {
				f.Errorf(action.Pos, "action must be one line of text with no expression, such as urn:placeOrder")
			}
		}
	}
	return b
}

// withoutPortType takes apart what a process writes for a partner. Either may be nil.
func withoutPortType(n *source.Node) (binding, portType *source.Node) {
	if n.Kind != source.Map {
		return n, nil
	}
	rest := *n
	rest.Entries = slices.DeleteFunc(slices.Clone(n.Entries), func(e source.Entry) bool { return e.Key.Text == "portType" })
	if len(rest.Entries) == 0 {
		return nil, n.Get("portType")
	}
	return &rest, n.Get("portType")
}
