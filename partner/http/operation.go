package http

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/segno/segno/expr"
)

// operation is an Operation with the partner's options filled in.
type operation struct {
	Operation
	// secretURL is true if its path or query has a secret.
	secretURL bool
}

var credentialHeaders = []string{"Authorization", "Proxy-Authorization", "Cookie"}

func (p *Partner) define(shared Options, operations map[string]Operation) (err error) {
	if p.plain, err = p.newOperation(shared, Operation{}); err != nil {
		return err
	}
	p.operations = map[string]*operation{}
	for _, name := range slices.Sorted(maps.Keys(operations)) {
		if p.operations[name], err = p.newOperation(shared, operations[name]); err != nil {
			return err
		}
	}
	return nil
}

func (p *Partner) newOperation(shared Options, own Operation) (*operation, error) {
	o := &operation{Operation: own}
	o.Method, o.Encoding, o.Faults = cmp.Or(own.Method, http.MethodPost), cmp.Or(own.Encoding, shared.Encoding), map[int]string{}
	maps.Copy(o.Faults, shared.Faults)
	maps.Copy(o.Faults, own.Faults)
	o.secretURL = slices.ContainsFunc(slices.Concat(o.Path, o.Query), func(part URLPart) bool { return part.Secret })
	o.Headers = nil
	for _, h := range slices.Concat(own.Headers, shared.Headers) {
		h.Name = http.CanonicalHeaderKey(h.Name)
		if slices.ContainsFunc(o.Headers, func(earlier Header) bool { return earlier.Name == h.Name }) {
			continue
		}
		fixed := h.fixedText()
		if !httpguts.ValidHeaderFieldName(h.Name) || !isHeaderValue(fixed) {
			return nil, fmt.Errorf("the header %q holds a line break or another character that HTTP does not allow", h.Name)
		}
		if slices.Contains(credentialHeaders, h.Name) {
			h.Secret, p.secrets = true, p.secrets.With(fixed)
		}
		o.Headers = append(o.Headers, h)
	}
	return o, nil
}

// fixedText returns the value of a header, or "" if that depends on the message.
func (h Header) fixedText() string {
	var b strings.Builder
	for _, part := range h.Parts {
		value, fixed := part.Literal()
		if !fixed {
			return ""
		}
		b.WriteString(expr.Text(value))
	}
	return strings.TrimSpace(b.String())
}

// isHeaderValue also refuses the line breaks of Unicode, which HTTP would let through.
func isHeaderValue(text string) bool {
	return httpguts.ValidHeaderFieldValue(text) && !strings.ContainsAny(text, "\u0085\u2028\u2029")
}

// hasBody is false for the methods whose message goes in the query.
func (o *operation) hasBody() bool {
	return o.Method != http.MethodGet && o.Method != http.MethodHead
}
