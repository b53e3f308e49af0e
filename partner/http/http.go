// Package http is the partner that is reached by a POST to BASE/OPERATION.
package http

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"go.opentelemetry.io/otel/propagation"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/secret"
)

const (
	defaultConcurrency = 64
	maxRedirects       = 10
)

// Config says where a partner is and how to call it.
type Config struct {
	// URL is the base. Its query goes with every call, and its user and password as Basic authorization.
	URL     string
	Headers map[string]string
	// Faults names the fault for a status.
	Faults map[int]string
	// Concurrency is how many connections are kept for reuse (64). The caller limits the calls in flight.
	Concurrency int
	// Secrets are texts that no fault may show. The credentials in URL need not be listed.
	Secrets *secret.Env
}

// Partner is a partner.Partner. It is safe for concurrent use.
type Partner struct {
	base    *url.URL
	header  http.Header
	faults  map[int]string
	client  *http.Client
	secrets *secret.Env
	// address is " at ORIGIN" for messages, or empty if the origin is secret.
	address string
}

// New returns a partner, without connecting to it. No error repeats the URL or a header's value.
func New(c Config) (*Partner, error) {
	base, err := url.Parse(c.URL)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "" {
		return nil, errors.New("the URL is not valid: it must be http:// or https:// and a host, such as http://localhost:9001")
	}
	p := &Partner{base: base, faults: c.Faults, header: http.Header{"User-Agent": {"segno"}}}
	var hidden []string
	if user := base.User; user != nil {
		password, _ := user.Password()
		credentials := base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
		p.header.Set("Authorization", "Basic "+credentials)
		hidden = append(hidden, user.Username(), password, user.String(), credentials)
		base.User = nil
	}
	for name, value := range c.Headers {
		value = strings.TrimSpace(value)
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("the header %q holds a line break or another character that HTTP does not allow", name)
		}
		p.header.Set(name, value)
	}
	p.secrets = c.Secrets.With(hidden...)
	if !c.Secrets.Hides(base.Host) {
		p.address = " at " + base.Scheme + "://" + base.Host
	}
	connections := cmp.Or(c.Concurrency, defaultConcurrency)
	p.client = &http.Client{CheckRedirect: p.checkRedirect, Transport: &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		ForceAttemptHTTP2:      true,
		MaxIdleConnsPerHost:    connections,
		IdleConnTimeout:        90 * time.Second,
		MaxResponseHeaderBytes: 1 << 20,
	}}
	return p, nil
}

// Close drops the connections that are kept for reuse.
func (p *Partner) Close() error {
	p.client.CloseIdleConnections()
	return nil
}

// Call posts the message and reads the answer. The error is a fault, unless ctx was cancelled.
func (p *Partner) Call(ctx context.Context, call partner.Call) (expr.Value, error) {
	request, err := p.request(ctx, call)
	if err != nil {
		return nil, err
	}
	response, err := p.client.Do(request)
	if err != nil {
		return nil, p.noAnswer(ctx, call, err)
	}
	defer response.Body.Close()
	body, err := readBody(response, call.AnswerLimit)
	if response.StatusCode/100 != 2 {
		// The status is the outcome, even if the body is too large or breaks off.
		return nil, p.refusal(call, response, body)
	}
	if err != nil && !errors.Is(err, errUnreadable) {
		return nil, p.noAnswer(ctx, call, err)
	}
	var value expr.Value
	if err == nil {
		value, err = parseBody(response.Header.Get("Content-Type"), body)
	}
	if err != nil {
		return nil, p.fault(expr.InvalidMessage, fmt.Sprintf("the answer of %s: %v", name(call), err), response, looseText(body))
	}
	return value, nil
}

func name(call partner.Call) string { return call.Partner + "." + call.Operation }

func (p *Partner) request(ctx context.Context, call partner.Call) (*http.Request, error) {
	if call.Operation == "." || call.Operation == ".." {
		return nil, expr.Faultf(expr.Rejected, "the operation %q cannot be part of a URL", call.Operation)
	}
	target := *p.base
	target.RawPath = strings.TrimSuffix(p.base.EscapedPath(), "/") + "/" + url.PathEscape(call.Operation)
	target.Path, _ = url.PathUnescape(target.RawPath) // both halves were escaped just now

	header := p.header.Clone()
	contentType, accept := "application/json", "application/json, application/xml;q=0.9, */*;q=0.8"
	var body []byte
	if element, ok := call.Message.(*xmltree.Node); ok {
		contentType, accept = "application/xml; charset=utf-8", "application/xml, application/json;q=0.9, */*;q=0.8"
		body = []byte(element.String())
	} else {
		body = expr.JSON(call.Message)
	}
	header.Set("Content-Type", cmp.Or(header.Get("Content-Type"), contentType))
	header.Set("Accept", cmp.Or(header.Get("Accept"), accept))
	if call.Key != "" {
		header.Set("Idempotency-Key", headerText(call.Key))
	}
	propagation.TraceContext{}.Inject(ctx, propagation.HeaderCarrier(header))

	request, err := http.NewRequestWithContext(ctx, http.MethodPost, target.String(), bytes.NewReader(body))
	if err != nil {
		return nil, expr.Faultf(expr.Rejected, "%s has no valid URL", name(call))
	}
	request.Header, request.Host = header, cmp.Or(header.Get("Host"), request.Host)
	return request, nil
}

// headerText percent-encodes what a header cannot carry, so that different texts stay different.
func headerText(text string) string {
	var b strings.Builder
	for _, c := range []byte(text) {
		if c <= ' ' || c > '~' || c == '%' {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

// checkRedirect follows a redirect only if the same POST goes to the same origin.
func (p *Partner) checkRedirect(next *http.Request, via []*http.Request) error {
	if next.Method != http.MethodPost || !sameOrigin(next.URL, p.base) || len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	next.Header.Del("Referer") // it would put the URL's secrets in one more log
	return nil
}

func sameOrigin(a, b *url.URL) bool {
	port := func(u *url.URL) string {
		return cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	}
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && port(a) == port(b)
}
