package http

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"go.opentelemetry.io/otel/propagation"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
)

// request is what a call sends, as often as redirects and tokens make it.
type request struct {
	method string
	url    *url.URL
	place  *place
	// private has the headers that go only where the credentials do.
	header, private http.Header
	body            []byte
}

func (r *request) headerFor(authorized bool, authorization string) http.Header {
	header := r.header.Clone()
	if authorized {
		if authorization != "" {
			header.Set("Authorization", authorization)
		}
		maps.Copy(header, r.private)
	}
	return header
}

// request returns the request of the call, or the fault for which none is made.
func (x *exchange) request(ctx context.Context, fill func(*request) error) (*request, error) {
	r := &request{method: x.operation.Method, header: http.Header{"User-Agent": {"segno"}}, private: http.Header{}}
	if err := x.address(r); err != nil {
		return nil, err
	}
	if err := fill(r); err != nil {
		fault := expr.AsFault(err, expr.InvalidMessage)
		return nil, expr.Faultf(fault.Name, "%s cannot take the message: %s", x.name(), fault.Message)
	}
	if x.call.Key != "" {
		r.header.Set("Idempotency-Key", percentEncode(x.call.Key, "%"))
	}
	propagation.TraceContext{}.Inject(ctx, propagation.HeaderCarrier(r.header))
	return r, nil
}

// address sets the URL that the operation's path and query are added to.
func (x *exchange) address(r *request) error {
	if x.call.At == "" {
		base := *x.base
		r.url, r.place = &base, x.places[0]
		if x.operation.Path != nil || x.carried {
			return nil
		}
		if isDots(x.call.Operation) {
			return expr.Faultf(expr.Rejected, "the operation %q cannot be part of a URL", x.call.Operation)
		}
		extendPath(r.url, "/"+url.PathEscape(x.call.Operation))
		return nil
	}
	at, ok := parseURL(x.call.At)
	if !ok {
		return expr.Faultf(expr.Rejected, "%s was not called: at is not a URL that starts with http:// or https://", x.name())
	}
	if at.User != nil {
		return expr.Faultf(expr.Rejected, "%s was not called: at cannot have a user or a password", x.name())
	}
	shown := x.secrets.Redact((&url.URL{Scheme: at.Scheme, Host: at.Host, Path: at.Path, RawPath: at.RawPath}).String())
	switch r.url, r.place = x.locate(at); {
	case r.place == nil && x.carried:
		return expr.Faultf(expr.Rejected, "%s was not called: %.200s is neither in the binding's origin nor under its allow; to allow it, give the binding of %s allow: [%.200q]",
			x.name(), shown, x.call.Partner, x.secrets.Redact(at.Scheme+"://"+at.Host))
	case r.place == nil:
		return expr.Faultf(expr.Rejected, "%s was not called: %.200s is neither in the binding's origin nor under its allow", x.name(), shown)
	case r.place.credentials:
		r.url.RawQuery = overrideQuery(r.url.RawQuery, x.base.RawQuery)
	case x.operation.secretURL:
		return expr.Faultf(expr.Rejected, "%s was not called: its path holds a secret, and allow sends no credentials to %.200s", x.name(), shown)
	}
	return nil
}

func isDots(text string) bool { return text == "." || text == ".." }

// extendPath adds to a URL's path. A lone slash stands for the URL itself.
func extendPath(u *url.URL, escaped string) {
	if escaped != "" && escaped != "/" {
		setPath(u, strings.TrimSuffix(u.EscapedPath(), "/")+escaped)
	}
}

// fill puts the message in the request's path, query, headers and body.
func (x *exchange) fill(r *request) error {
	o, m := x.operation, &message{whole: x.call.Message, rest: x.call.Message}
	path, err := m.fill(o.Path, true)
	if err != nil {
		return err
	}
	query, err := m.fill(o.Query, false)
	if err != nil {
		return err
	}
	extendPath(r.url, path)
	r.url.RawQuery = overrideQuery(r.url.RawQuery, query)

	_, isXML := m.whole.(*xmltree.Node)
	r.header.Set("Accept", "application/json, application/xml;q=0.9, */*;q=0.8")
	if isXML || o.Encoding == XML {
		r.header.Set("Accept", "application/xml, application/json;q=0.9, */*;q=0.8")
	}
	limit := cmp.Or(x.call.AnswerLimit, defaultAnswerLimit)
	switch {
	case o.Method == http.MethodDelete && m.nothingLeft():
	case o.hasBody():
		err = r.setBody(m.rest, o.Encoding, limit)
	case !isXML || !m.used: // XML has no query form, so it can only have been meant for the holes
		err = r.addQuery(m.rest, limit)
	}
	if err != nil {
		return err
	}
	return x.setHeaders(r)
}

func (r *request) setBody(message expr.Value, encoding Encoding, limit int) error {
	element, isXML := message.(*xmltree.Node)
	if text, ok := message.(string); ok && encoding == XML {
		var err error
		if element, err = xmltree.ParseText(text); err != nil {
			return fmt.Errorf("its encoding is xml, and the text is not XML: %w", err)
		}
		isXML = true
	}
	switch {
	case isXML:
		r.body = []byte(element.String())
		r.header.Set("Content-Type", "application/xml; charset=utf-8")
	case encoding == XML && message != nil:
		return fmt.Errorf("its encoding is xml, so it must be XML, as $xml makes, and not %s", expr.TypeName(message))
	case encoding == Form:
		fields, err := encodeFields(message, false, limit)
		r.body = []byte(fields)
		r.header.Set("Content-Type", formType)
		return err
	case encoding != XML:
		r.body = expr.JSON(message)
		r.header.Set("Content-Type", "application/json")
	}
	return nil
}

// addQuery refuses a field that the URL has already, since servers differ on which of the two counts.
func (r *request) addQuery(message expr.Value, limit int) error {
	fields, err := encodeFields(message, true, limit)
	if err != nil || fields == "" {
		return err
	}
	fixed := queryNames(r.url.RawQuery)
	for pair := range strings.SplitSeq(fields, "&") {
		if name := pairName(pair); fixed[name] {
			return fmt.Errorf("its field %.80q is in the URL's query already", name)
		}
	}
	r.url.RawQuery = strings.TrimPrefix(r.url.RawQuery+"&"+fields, "&")
	return nil
}

// overrideQuery returns a query with the pairs of another in place of its own of the same names.
func overrideQuery(query, with string) string {
	if query == "" || with == "" {
		return query + with
	}
	names := queryNames(with)
	kept := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool { return names[pairName(pair)] })
	return strings.Join(append(kept, with), "&")
}

func queryNames(query string) map[string]bool {
	names := map[string]bool{}
	for pair := range strings.SplitSeq(query, "&") {
		if pair != "" {
			names[pairName(pair)] = true
		}
	}
	return names
}

func pairName(pair string) string {
	name, _, _ := strings.Cut(pair, "=")
	if plain, err := url.QueryUnescape(name); err == nil {
		return plain
	}
	return name
}

func (x *exchange) setHeaders(r *request) error {
	env := expr.Variables{Values: map[string]expr.Value{"message": x.call.Message}, Time: x.call.Time}
	for _, h := range x.operation.Headers {
		value, given, err := h.value(env)
		if err != nil {
			fault := expr.AsFault(err, expr.InvalidMessage)
			return expr.Faultf(fault.Name, "the header %s: %s", h.Name, fault.Message)
		}
		if given && h.Secret {
			r.private.Set(h.Name, value)
		} else if given {
			r.header.Set(h.Name, value)
		}
	}
	return nil
}

// value computes a header. One that is a single null is not given.
func (h Header) value(env expr.Env) (text string, given bool, err error) {
	if text := h.fixedText(); text != "" {
		return text, true, nil
	}
	var b strings.Builder
	for _, part := range h.Parts {
		value, err := part.Eval(env)
		if err != nil || value == nil && len(h.Parts) == 1 {
			return "", false, err
		}
		b.WriteString(expr.Text(value))
	}
	if text = strings.Trim(b.String(), " \t"); !isHeaderValue(text) {
		return "", false, errors.New("it cannot hold a line break or a control character")
	}
	return text, true, nil
}
