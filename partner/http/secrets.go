package http

import (
	"cmp"
	"html"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
)

const (
	redacted = "[redacted]"
	// shortestSecret is the length below which a secret cannot be told from ordinary text.
	shortestSecret = 4
)

// secrets takes secret texts out of what a partner sends back with a fault.
type secrets struct{ replacer *strings.Replacer }

func newSecrets(texts []string) *secrets {
	var forms []string
	for _, text := range texts {
		for _, piece := range pieces(text) {
			if len(piece) >= shortestSecret {
				forms = append(forms, spellings(piece)...)
			}
		}
	}
	if len(forms) == 0 {
		return nil
	}
	// Longest first, or a secret that starts with another would be left half shown.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var pairs []string
	for _, form := range slices.Compact(forms) {
		pairs = append(pairs, form, redacted)
	}
	return &secrets{strings.NewReplacer(pairs...)}
}

// pieces returns a secret and the parts of it that a partner sees on their own: the token of "Bearer
// token", and the host, path and query values of a URL.
func pieces(secret string) []string {
	secret = strings.TrimSpace(secret)
	all := []string{secret, secret[strings.LastIndexByte(secret, ' ')+1:]}
	if u, err := url.Parse(secret); err == nil && u.Host != "" {
		all = append(all, u.Host, u.Hostname(), strings.Trim(u.Path, "/"), strings.Trim(u.EscapedPath(), "/"), u.RawQuery)
		for _, values := range u.Query() {
			all = append(all, values...)
		}
	}
	return all
}

// spellings returns a text as it is, and as a URL, JSON and HTML would carry it.
func spellings(text string) []string {
	json, query := string(expr.JSON(text)), url.QueryEscape(text)
	return []string{
		text, query, strings.ReplaceAll(query, "+", "%20"), url.PathEscape(text),
		json[1 : len(json)-1], strings.ReplaceAll(text, "/", `\/`), html.EscapeString(text), xmlText.Replace(text), xmlAttribute.Replace(text),
	}
}

var (
	xmlText      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	xmlAttribute = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;")
)

func (s *secrets) fromText(text string) string {
	if s == nil {
		return text
	}
	return s.replacer.Replace(text)
}

// from returns a value without the secrets in it.
func (s *secrets) from(v expr.Value) expr.Value {
	if s == nil {
		return v
	}
	switch v := v.(type) {
	case string:
		return s.fromText(v)
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = s.from(item)
		}
		return items
	case map[string]any:
		entries := make(map[string]any, len(v))
		for _, key := range slices.Sorted(maps.Keys(v)) {
			entries[s.fromText(key)] = s.from(v[key])
		}
		return entries
	case *xmltree.Node:
		xml := s.fromText(v.String())
		element, err := xmltree.ParseText(xml)
		if err != nil { // the secret was in a name
			return xml
		}
		if text := s.fromText(element.Text()); text != element.Text() { // markup ran through it
			return text
		}
		return element
	case int, expr.Decimal:
		if digits := expr.Text(v); s.fromText(digits) == redacted {
			return redacted
		}
	}
	return v
}
