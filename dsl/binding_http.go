package dsl

import (
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// HTTPBinding calls a partner over HTTP.
type HTTPBinding struct {
	// URL is the base. It and the values of Headers are as written: SplitEnv finds their ${env.X}.
	URL     string
	Headers map[string]string
	// Faults names the fault for an HTTP status.
	Faults map[int]string
}

var httpBinding = connector{
	name: "http",
	keys: object{
		"http": object{"type": "string", "description": "The base URL: a call is a POST to URL/OPERATION. It may hold ${env.NAME}."},
		"headers": object{
			"type":                 []any{"object", "null"},
			"description":          "Headers for every call. A value may hold ${env.NAME}.",
			"additionalProperties": object{"type": []any{"string", "number", "boolean"}},
		},
		"faults": object{
			"type":                 []any{"object", "null"},
			"description":          "The fault to raise for an HTTP status.",
			"propertyNames":        object{"pattern": "^[345][0-9][0-9]$"},
			"additionalProperties": object{"type": "string"},
		},
	},
	read: func(f *source.File, n *source.Node, _ *expr.Context) any {
		return &HTTPBinding{URL: readBindingURL(f, n.Get("http")), Headers: readBindingHeaders(f, n.Get("headers")), Faults: readBindingFaults(f, n.Get("faults"))}
	},
}

// EnvPart is a piece of a binding's URL or header: text, or else the name of an environment variable.
type EnvPart struct{ Text, Variable string }

var (
	envHole        = regexp.MustCompile(`^\$\{\s*env\.([A-Za-z_][A-Za-z0-9_]*)\s*\}`)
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

// readBindingURL checks as much of a URL as is known without the environment. No message repeats it,
// because it may hold a password.
func readBindingURL(f *source.File, n *source.Node) string {
	const example = "such as http://localhost:9001"
	if n.Kind != source.Text {
		f.Errorf(n.Pos, "http must be a URL %s, not %s", example, n.Kind)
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
	f.Errorf(n.Pos, "http must be a valid URL that starts with http:// or https://, %s", example)
	return ""
}

func readBindingHeaders(f *source.File, n *source.Node) map[string]string {
	headers, seen := map[string]string{}, map[string]bool{}
	for _, entry := range bindingEntries(f, n, "headers", "a header's name to its value") {
		name, value := entry.Key.Text, entry.Value
		folded := strings.ToLower(name)
		switch _, err := SplitEnv(value.Text); {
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
		case err != nil:
			f.Errorf(value.Pos, "%v", err)
		case value.Plain && envHole.MatchString("${"+value.Text+"}"):
			f.Errorf(value.Pos, "this is text, but reads as an expression: write ${%s} for its value, or put it in quotes to mean the text", value.Text)
		}
		headers[name], seen[folded] = value.Text, true
	}
	return headers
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
