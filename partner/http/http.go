// Package http is the partner that is reached over HTTP: by a POST to BASE/OPERATION, or as a REST API.
package http

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/secret"
)

const maxRedirects = 10

// Partner is a partner.Partner. It is safe for concurrent use.
type Partner struct {
	base *url.URL
	// places has the base's origin first, and then what is allowed.
	places     []*place
	transports transports
	operations map[string]*operation
	// plain is for the operations that are not listed.
	plain *operation
	// basic is the authorization that the base had in it, if any.
	basic string
	// tokens is nil without OAuth2.
	tokens  *tokens
	secrets *secret.Env
}

// New returns a partner, without connecting to it. No error repeats a URL or a header's value.
func New(c Config) (*Partner, error) {
	base, ok := parseURL(c.URL)
	if c.NoURL {
		base = &url.URL{} // an origin that nothing has
	} else if !ok {
		return nil, errors.New("the URL is not valid: it must be http:// or https:// and a host, such as http://localhost:9001")
	}
	p := &Partner{base: base, secrets: c.Secrets}
	if user := base.User; user != nil {
		password, _ := user.Password()
		p.basic, base.User = basic(user.Username(), password), nil
		p.secrets = p.secrets.With(cmp.Or(password, user.Username()), p.basic)
	}
	var err error
	if p.transports, err = newTransports(c.TLS, c.Concurrency); err != nil {
		return nil, err
	}
	if err := errors.Join(p.allow(c.Allow), p.define(c.Options, c.Operations)); err != nil {
		return nil, err
	}
	if c.OAuth2 != nil {
		if p.tokens, err = p.newTokens(*c.OAuth2); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func basic(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

// Close drops the connections that are kept for reuse.
func (p *Partner) Close() error {
	for _, transport := range p.transports {
		transport.CloseIdleConnections()
	}
	return nil
}

// exchange is one call as it goes on.
type exchange struct {
	*Partner
	call      partner.Call
	operation *operation
	// secrets hides the partner's, since it may know a token too.
	secrets *secret.Env
	// last is where the latest request went, and authorized is true if it had the credentials.
	last       *url.URL
	authorized bool
	// notFollowed says why the response is a redirect, if it is.
	notFollowed string
	// carried is true if the body names the operation, so that the URL does not.
	carried bool
}

func (p *Partner) exchange(call partner.Call) *exchange {
	return &exchange{Partner: p, call: call, operation: cmp.Or(p.operations[call.Operation], p.plain), secrets: p.secrets}
}

// Call sends the message and reads the answer. The error is a fault, unless ctx was cancelled.
func (p *Partner) Call(ctx context.Context, call partner.Call) (expr.Value, error) {
	x := p.exchange(call)
	r, err := x.request(ctx, x.fill)
	if err != nil {
		return nil, err
	}
	response, err := x.authorize(ctx, r)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := readBody(response, call.AnswerLimit)
	if response.StatusCode/100 != 2 {
		// The status is the outcome, even if the body is too large or breaks off.
		return nil, x.refusal(response, body)
	}
	return x.answer(ctx, response, body, err, func() (expr.Value, error) { return parseBody(response.Header.Get("Content-Type"), body) })
}

// answer is the outcome of a 2xx response, given what readBody returned and how to make a value of it.
func (x *exchange) answer(ctx context.Context, response *http.Response, body []byte, err error, read func() (expr.Value, error)) (expr.Value, error) {
	if err != nil && !errors.Is(err, errUnreadable) {
		return nil, x.noAnswer(ctx, x.name(), x.last, err)
	}
	var value expr.Value
	if err == nil {
		value, err = read()
	}
	if err != nil {
		return nil, x.fault(expr.InvalidMessage, fmt.Sprintf("the answer of %s: %v", x.name(), err), response, looseText(body))
	}
	return x.secrets.RedactAnswer(value), nil
}

func (x *exchange) name() string { return x.call.Partner + "." + x.call.Operation }

// authorize sends a request with the authorization that is due to it. A token may be revoked before its
// time, so after a 401 the request goes once more with a new one.
func (x *exchange) authorize(ctx context.Context, r *request) (*http.Response, error) {
	if x.tokens == nil || !r.place.credentials {
		return x.send(ctx, r, x.basic)
	}
	for again := false; ; again = true {
		token, err := x.tokens.get(ctx, x)
		if err != nil {
			return nil, err
		}
		x.secrets = token.secrets
		response, err := x.send(ctx, r, "Bearer "+token.text)
		if err != nil || response.StatusCode != http.StatusUnauthorized || !x.authorized || again {
			return response, err
		}
		discard(response)
		x.tokens.drop(token)
	}
}

// send sends a request, and follows its redirects. Credentials that one hop went without are not taken up
// again, or a stranger could have them put to any use.
func (x *exchange) send(ctx context.Context, r *request, authorization string) (*http.Response, error) {
	to, method, body := r.place, r.method, r.body
	x.last, x.authorized = r.url, true
	for redirects := 0; ; redirects++ {
		request, err := http.NewRequestWithContext(ctx, method, x.last.String(), bytes.NewReader(body))
		if err != nil {
			return nil, expr.Faultf(expr.Rejected, "%s has no valid URL", x.name())
		}
		x.authorized = x.authorized && to.credentials
		request.Header = r.headerFor(x.authorized, authorization)
		if method != r.method {
			request.Header.Del("Content-Type")
		}
		if to == x.places[0] {
			request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
		}
		response, err := x.transports[use{to == x.places[0], x.authorized}].RoundTrip(request)
		if err != nil {
			return nil, x.noAnswer(ctx, x.name(), x.last, err)
		}
		var next *url.URL
		if next, to, x.notFollowed = x.redirect(response, redirects); to == nil {
			return response, nil
		}
		discard(response)
		x.last = next
		// A 303 says that the call is done. The others say that it has moved, and its key makes it safe to repeat.
		if response.StatusCode == http.StatusSeeOther && method != http.MethodHead {
			method, body = http.MethodGet, nil
		}
	}
}

// redirect returns where a response leads, or else why it is a redirect that is not to be followed.
func (x *exchange) redirect(response *http.Response, before int) (next *url.URL, to *place, whyNot string) {
	switch response.StatusCode {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
	default:
		return nil, nil, ""
	}
	location, err := response.Location()
	if err != nil {
		return nil, nil, "it has no valid Location"
	}
	if before == maxRedirects {
		return nil, nil, fmt.Sprintf("%d came before it", maxRedirects)
	}
	if next, to = x.locate(location); to == nil {
		return nil, nil, "it leaves the binding's origin and what allow lists"
	}
	return next, to, ""
}

// discard reads a short body to its end, so that the connection can be used again.
func discard(response *http.Response) {
	if response.ContentLength > 0 && response.ContentLength <= 4<<10 {
		_, _ = io.Copy(io.Discard, response.Body)
	}
	response.Body.Close()
}
