package secret

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
)

const (
	redacted = "[redacted]"

	// Below these lengths a secret cannot be told from ordinary text. A variable may be a region or an API's
	// version, and changing an answer does more harm than changing a fault, so there it takes more.
	shortestInFault            = 4
	shortestCredentialInAnswer = 6
	shortestVariableInAnswer   = 8

	// A segment of a URL's path that is this long may be a token, as in the address of a chat's webhook.
	shortestTokenInPath = 16
)

type redactors struct{ faults, answers redactor }

func newRedactors(variables, credentials, hosts []string) *redactors {
	var inFaults, inAnswers []string
	add := func(secret string, shortestInAnswer int) {
		private, address := pieces(secret)
		for _, piece := range slices.Concat(private, address) {
			if len(piece) >= shortestInFault {
				inFaults = append(inFaults, piece)
			}
		}
		for _, piece := range private {
			if len(piece) >= shortestInAnswer {
				inAnswers = append(inAnswers, piece)
			}
		}
	}
	for _, value := range variables {
		if !isURL(value) && slices.ContainsFunc(hosts, func(host string) bool { return overlaps(value, host) }) {
			add(value, len(value)+1)
		} else {
			add(value, shortestVariableInAnswer)
		}
	}
	for _, credential := range credentials {
		add(credential, shortestCredentialInAnswer)
	}
	return &redactors{newRedactor(inFaults), newRedactor(inAnswers)}
}

// overlaps says whether a value is part of a host and port, or is an address on that host.
func overlaps(value, host string) bool {
	if value != "" && strings.Contains(host, value) {
		return true
	}
	if !isURL(value) {
		value = "//" + value
	}
	u, err := url.Parse(value)
	return err == nil && u.Host != "" && u.Hostname() == (&url.URL{Host: host}).Hostname()
}

func isURL(text string) bool {
	u, err := url.Parse(strings.TrimSpace(text))
	return err == nil && u.Host != ""
}

// pieces returns a secret and the parts of it that a partner sees on their own, such as the token of
// "Bearer token". Those of a URL that only say where it leads are returned apart.
func pieces(secret string) (private, address []string) {
	secret = strings.TrimSpace(secret)
	u, err := url.Parse(secret)
	if err != nil || u.Host == "" {
		return []string{secret, secret[strings.LastIndexByte(secret, ' ')+1:]}, nil
	}
	password, hasPassword := u.User.Password()
	if !hasPassword {
		password = u.User.Username() // alone, it is a token
	}
	private = []string{password}
	for _, values := range u.Query() {
		private = append(private, values...)
	}
	hasToken := false
	for segment := range strings.SplitSeq(u.EscapedPath(), "/") {
		if plain, _ := url.PathUnescape(segment); len(plain) >= shortestTokenInPath {
			private = append(private, plain)
			hasToken = true
		}
	}
	if hasToken {
		private = append(private, strings.Trim(u.Path, "/"))
	}
	return private, []string{secret, u.Host, u.Hostname(), strings.Trim(u.Path, "/"), strings.Trim(u.EscapedPath(), "/"), u.RawQuery}
}

// redactor takes some texts out of others. The zero value takes nothing.
type redactor struct {
	secrets []string
	// cores has a part of each secret that no escaping changes. Text with none of them needs no closer look.
	cores   []string
	pattern *regexp.Regexp
}

func newRedactor(secrets []string) redactor {
	if len(secrets) == 0 {
		return redactor{}
	}
	// Longest first, or a secret that starts with another would be left half shown.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	r := redactor{secrets: slices.Compact(secrets)}
	var patterns []string
	for _, secret := range r.secrets {
		r.cores, patterns = append(r.cores, core(secret)), append(patterns, spellings(secret))
	}
	r.pattern = regexp.MustCompile(strings.Join(patterns, "|"))
	return r
}

func (r redactor) inText(text string) bool {
	return slices.ContainsFunc(r.cores, func(core string) bool { return strings.Contains(text, core) }) && r.pattern.MatchString(text)
}

func (r redactor) text(text string) string {
	if !r.inText(text) {
		return text
	}
	return r.pattern.ReplaceAllLiteralString(text, redacted)
}

// value returns v itself if it has no secret, as nearly every answer does.
func (r redactor) value(v expr.Value) expr.Value {
	if r.pattern == nil || !r.inValue(v) {
		return v
	}
	return r.copy(v)
}

func (r redactor) inValue(v expr.Value) bool {
	switch v := v.(type) {
	case string:
		return r.inText(v)
	case []any:
		return slices.ContainsFunc(v, r.inValue)
	case map[string]any:
		for key, item := range v {
			if r.inText(key) || r.inValue(item) {
				return true
			}
		}
	case *xmltree.Node:
		return r.inText(v.String()) || r.inText(v.Text())
	case int, expr.Decimal:
		return slices.Contains(r.secrets, expr.Text(v))
	}
	return false
}

func (r redactor) copy(v expr.Value) expr.Value {
	switch v := v.(type) {
	case string:
		return r.text(v)
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = r.copy(item)
		}
		return items
	case map[string]any:
		entries := make(map[string]any, len(v))
		for _, key := range slices.Sorted(maps.Keys(v)) {
			entries[r.text(key)] = r.copy(v[key])
		}
		return entries
	case *xmltree.Node:
		xml := r.text(v.String())
		element, err := xmltree.ParseText(xml)
		if err != nil { // the secret was in a name
			return xml
		}
		if r.inText(element.Text()) { // markup ran through it
			return r.text(element.Text())
		}
		return element
	}
	if r.inValue(v) {
		return redacted
	}
	return v
}
