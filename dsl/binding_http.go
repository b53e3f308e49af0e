package dsl

import (
	"errors"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// HTTPBinding calls a partner over HTTP. Its URLs, paths and credentials are as written: SplitEnv finds their ${env.X}.
type HTTPBinding struct {
	// URL is the base.
	URL string
	HTTPOptions
	Operations map[string]HTTPOperation
	// Allow has the addresses that a call may go to, besides the base's origin.
	Allow []HTTPPrefix
	// OAuth2 is nil if there is none.
	OAuth2 *OAuth2
	TLS    TLSFiles
}

// HTTPOptions are what a binding says for all of its operations, and an operation for itself.
type HTTPOptions struct {
	Headers map[string][]HeaderPart
	// Encoding is json, form, xml or empty.
	Encoding string
	// Faults names the fault for an HTTP status.
	Faults map[int]string
}

// HeaderPart is a piece of a header's value: a template over message, or else an environment variable's name.
type HeaderPart struct {
	Template *expr.Template
	Variable string
}

var httpEncodings = []string{"json", "form", "xml"}

var httpOptionKeys = object{
	"headers": object{
		"type":                 []any{"object", "null"},
		"description":          "Headers to send. A value may hold ${env.NAME}, and expressions over message.",
		"additionalProperties": object{"type": []any{"string", "number", "boolean"}},
	},
	"encoding": object{"enum": httpEncodings, "description": "How the message is written as a body (json). An XML value is always XML."},
	"faults": object{
		"type":                 []any{"object", "null"},
		"description":          "The fault to raise for an HTTP status.",
		"propertyNames":        object{"pattern": "^[345][0-9][0-9]$"},
		"additionalProperties": object{"type": "string"},
	},
}

func withHTTPOptions(keys object) object {
	maps.Copy(keys, httpOptionKeys)
	return keys
}

var httpBinding = connector{
	name: "http",
	keys: withHTTPOptions(object{
		"http":       object{"type": "string", "description": "The base URL: a call is a POST to URL/OPERATION, unless operations says otherwise. It may hold ${env.NAME}."},
		"operations": httpOperationsSchema,
		"allow":      httpAllowSchema,
		"oauth2":     oauth2Schema,
		"tls":        tlsFilesSchema,
	}),
	read: func(f *source.File, n *source.Node, c *expr.Context) any {
		b := &HTTPBinding{
			URL: readHTTPURL(f, n.Get("http"), "http"), HTTPOptions: readHTTPOptions(f, n, n, c), Operations: map[string]HTTPOperation{},
			Allow: readHTTPAllow(f, n.Get("allow")), OAuth2: readOAuth2(f, n.Get("oauth2")), TLS: readTLSFiles(f, n.Get("tls")),
		}
		for _, entry := range bindingEntries(f, n.Get("operations"), "operations", "an operation to its method and path") {
			b.Operations[entry.Key.Text] = readHTTPOperation(f, entry.Value, n, c)
		}
		return b
	},
}

// readHTTPOptions reads them from n, which is the binding or one of its operations.
func readHTTPOptions(f *source.File, n, binding *source.Node, c *expr.Context) HTTPOptions {
	o := HTTPOptions{Headers: readHTTPHeaders(f, n.Get("headers"), binding, c), Faults: readBindingFaults(f, n.Get("faults"))}
	if encoding := n.Get("encoding"); encoding != nil {
		if o.Encoding = encoding.Text; !slices.Contains(httpEncodings, o.Encoding) {
			f.Errorf(encoding.Pos, "encoding must be json, form or xml")
		}
	}
	return o
}

// EnvPart is a piece of a binding's URL or header: text, or else the name of an environment variable.
type EnvPart struct{ Text, Variable string }

var (
	envHole        = regexp.MustCompile(`^\$\{\s*env\.([A-Za-z_][A-Za-z0-9_]*)\s*\}`)
	bareHole       = regexp.MustCompile(`^(env|message)(\.[A-Za-z_][A-Za-z0-9_]*)+$`)
	httpHeaderName = regexp.MustCompile("^[-!#$%&'*+.^_`|~0-9A-Za-z]+$")
	// managedHeaders differ from call to call, or belong to the connection.
	managedHeaders = []string{"idempotency-key", "content-length", "transfer-encoding", "connection", "accept-encoding"}
)

// SplitEnv cuts a binding's URL or header at each ${env.X}. $${ is the text ${, and any other hole an error.
func SplitEnv(text string) ([]EnvPart, error) {
	var parts []EnvPart
	for {
		i := strings.Index(text, "${")
		if i < 0 {
			return append(parts, EnvPart{Text: text}), nil
		}
		if i > 0 && text[i-1] == '$' {
			parts, text = append(parts, EnvPart{Text: text[:i] + "{"}), text[i+len("${"):]
			continue
		}
		hole := envHole.FindStringSubmatch(text[i:])
		if hole == nil {
			return nil, errors.New("the only expression allowed here is ${env.NAME}, an environment variable")
		}
		parts, text = append(parts, EnvPart{Text: text[:i]}, EnvPart{Variable: hole[1]}), text[i+len(hole[0]):]
	}
}

// readHTTPURL checks as much of a URL as is known without the environment. No message repeats it,
// because it may hold a password.
func readHTTPURL(f *source.File, n *source.Node, key string) string {
	const example = "such as http://localhost:9001"
	if n.Kind != source.Text {
		f.Errorf(n.Pos, "%s must be a URL %s, not %s", key, example, n.Kind)
		return ""
	}
	parts, err := SplitEnv(n.Text)
	if err != nil {
		f.Errorf(n.Pos, "%v", err)
		return ""
	}
	start := strings.ToLower(parts[0].Text)
	if slices.ContainsFunc(parts, func(p EnvPart) bool { return p.Variable != "" }) {
		for _, scheme := range []string{"http://", "https://"} {
			if strings.HasPrefix(start, scheme) || strings.HasPrefix(scheme, start) {
				return n.Text
			}
		}
	} else if isHTTPURL(n.Text) {
		return n.Text
	}
	f.Errorf(n.Pos, "%s must be a valid URL that starts with http:// or https://, %s", key, example)
	return ""
}

func readHTTPHeaders(f *source.File, n, binding *source.Node, c *expr.Context) map[string][]HeaderPart {
	headers, seen := map[string][]HeaderPart{}, map[string]bool{}
	for _, entry := range bindingEntries(f, n, "headers", "a header's name to its value") {
		name, value := entry.Key.Text, entry.Value
		folded := strings.ToLower(name)
		switch {
		case !httpHeaderName.MatchString(name):
			f.Errorf(entry.Key.Pos, "%q is not a valid name for a header", name)
		case slices.Contains(managedHeaders, folded):
			f.Errorf(entry.Key.Pos, "the header %s is set for each call, and cannot be set in a binding", name)
		case seen[folded]:
			f.Errorf(entry.Key.Pos, "duplicate header %s: letter case does not tell headers apart", name)
		case value.Kind == source.Null || value.Kind == source.List || value.Kind == source.Map:
			f.Errorf(value.Pos, "the header %s must be text, not %s", name, value.Kind)
		case strings.ContainsFunc(strings.TrimSpace(value.Text), func(r rune) bool { return r != '\t' && unicode.IsControl(r) }):
			f.Errorf(value.Pos, "the header %s cannot hold a line break or a control character", name)
		case folded == "authorization" && binding.Get("oauth2") != nil:
			f.Errorf(entry.Key.Pos, "the header %s is set by oauth2: leave out one of the two", name)
		case !reportBareHole(f, value):
			headers[name] = readHeaderParts(f, value, c)
		}
		seen[folded] = true
	}
	return headers
}

// reportBareHole reports env.X or message.x without its ${}.
func reportBareHole(f *source.File, n *source.Node) bool {
	bare := n.Plain && bareHole.MatchString(n.Text)
	if bare {
		f.Errorf(n.Pos, "this is text, but reads as an expression: write ${%s} for its value, or put it in quotes to mean the text", n.Text)
	}
	return bare
}

// readHeaderParts keeps ${env.X} apart from expressions, which could put a secret in a fault or change it past knowing.
func readHeaderParts(f *source.File, n *source.Node, c *expr.Context) []HeaderPart {
	var context expr.Context
	if c != nil {
		context = *c
	}
	context.Declared, context.Keys = func(name string) bool { return name == "message" }, nil
	context.XMLFields = true
	var parts []HeaderPart
	compile := func(from, to int) {
		if from == to {
			return
		}
		template, err := expr.CompileText(n.Text[from:to], &context)
		mistakes, _ := errors.AsType[expr.CompileErrors](err)
		for _, m := range mistakes {
			if m.Offset += from; m.Unknown == "env" {
				m.Unknown, m.Message = "", "an environment variable cannot be part of an expression: write it alone, as ${env.NAME}"
			}
		}
		f.ReportCompile(n, err, []string{"message"})
		parts = append(parts, HeaderPart{Template: template})
	}
	from := 0
	for i := range n.Text {
		if !strings.HasPrefix(n.Text[i:], "${") || strings.HasSuffix(n.Text[:i], "$") {
			continue
		}
		if hole := envHole.FindStringSubmatch(n.Text[i:]); hole != nil {
			compile(from, i)
			parts, from = append(parts, HeaderPart{Variable: hole[1]}), i+len(hole[0])
		}
	}
	compile(from, len(n.Text))
	return parts
}

func readBindingFaults(f *source.File, n *source.Node) map[int]string {
	faults := map[int]string{}
	for _, entry := range bindingEntries(f, n, "faults", "an HTTP status to a fault's name") {
		status, err := strconv.Atoi(entry.Key.Text)
		if err != nil || len(entry.Key.Text) != 3 || status < 300 || status > 599 {
			f.Errorf(entry.Key.Pos, "%q is not an HTTP status from 300 to 599", entry.Key.Text)
		}
		faults[status] = readBindingFaultName(f, entry.Value)
	}
	return faults
}

func readBindingFaultName(f *source.File, n *source.Node) string {
	if n.Kind != source.Text || n.Text == "" || strings.Contains(n.Text, "${") || strings.ContainsFunc(n.Text, unicode.IsSpace) {
		f.Errorf(n.Pos, "expected the name of a fault, one word such as declined")
	}
	return n.Text
}

func isHTTPURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}
